//! Seeded random programs for the tests.

use fastrand::Rng;
use itertools::Itertools;

use crate::Program;

/// How many seeds a property is tried on: `usual`, times `XILAB_EFFORT` if that is set.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("XILAB_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

pub fn parse(text: &str) -> Program {
    Program::parse("test", text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub const DECLARATIONS: &str = "shared x, y = 1, a[2]; lock m, n;\n";

pub struct Generator {
    pub rng: Rng,
    /// Whether statements may fail or discard their run.
    pub faults: bool,
    iteration: bool,
}

impl Generator {
    pub fn new(seed: u64, faults: bool) -> Self {
        Self { rng: Rng::with_seed(seed), faults, iteration: false }
    }

    /// Two to four threads with branches, locks, atomic blocks, choices and `parallel for`.
    pub fn program(&mut self) -> String {
        let threads = self.rng.usize(2..=4);
        let thread = |i| {
            let mut body = self.block(if threads == 2 { 3 } else { 2 }, 2, false);
            if i == 0 && threads == 2 && self.rng.bool() {
                body = format!("{} {}", self.parallel_for(1), self.statement(0, false));
            }
            format!("thread T{i} {{ local r = 0; {body} }}\n")
        };
        format!("{DECLARATIONS}{}", (0..threads).map(thread).join(""))
    }

    pub fn parallel_for(&mut self, length: usize) -> String {
        self.iteration = true;
        let body = self.block(length, 1, false).replace("r = ", "s = ").replace("(r ", "(s ");
        self.iteration = false;
        format!("parallel for (w in [0, 1]) {{ local s = w; {body} }}")
    }

    pub fn block(&mut self, longest: usize, depth: usize, atomic: bool) -> String {
        (0..self.rng.usize(1..=longest)).map(|_| self.statement(depth, atomic)).join(" ")
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.rng.usize(..options.len())]
    }

    fn statement(&mut self, depth: usize, atomic: bool) -> String {
        let x = self.pick(&["x", "x", "y", "y", "a[0]", "a[(r % 2 + 2) % 2]"]);
        let k = self.rng.i64(0..3);
        match self.rng.usize(..if depth == 0 { 9 } else { 16 }) {
            0..=2 => format!("r = {x};"),
            3 | 4 => format!("{x} = {k};"),
            5 => format!("{x} = (r + 1);"),
            6 if self.iteration => format!("if (w == 0 && {x} == {k}) {{ spawn(2); }}"),
            6 => format!("{x} += 1;"),
            7 | 8 if self.faults => match self.rng.usize(..5) {
                0 | 1 => format!("assert({x} != {k});"),
                2 => format!("assume({x} != {k});"),
                3 => format!("r = 2 / {x};"),
                _ => "r = a[(r + 0)];".to_owned(),
            },
            7 | 8 => format!("r = {x} - {k};"),
            9..=11 => {
                let condition = match self.rng.usize(..6) {
                    0 => "*".to_owned(),
                    1 => format!("{x} >= {k} && *"),
                    2 | 3 => format!("(r == {k})"),
                    _ => format!("{x} == {k}"),
                };
                let (then, otherwise) =
                    (self.block(2, depth - 1, atomic), self.block(1, 0, atomic));
                let otherwise = if self.rng.bool() { &otherwise[..] } else { "" };
                format!("if ({condition}) {{ {then} }} else {{ {otherwise} }}")
            }
            12 | 13 if !atomic => {
                let (outer, inner) = if self.rng.bool() { ("m", "n") } else { ("n", "m") };
                let mut body = self.block(1, depth - 1, false);
                if self.faults && self.rng.u8(..3) == 0 {
                    body = format!("lock({inner}); {body} unlock({inner});");
                }
                format!("lock({outer}); {body} unlock({outer});")
            }
            _ => format!("atomic {{ {} }}", self.block(3, depth - 1, true)),
        }
    }
}
