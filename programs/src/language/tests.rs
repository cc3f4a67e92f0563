//! What programs mean, and what is said about those that are none.

use crate::random::parse;
use crate::{Bound, Fault, Limits, Method, Program, explore};

fn outcomes(text: &str) -> Vec<String> {
    let found = explore(&parse(text), Method::All, &Limits::default());
    assert_eq!((found.failures, found.reason), (vec![], None), "{text}");
    found.outcomes.iter().map(|outcome| outcome.values.to_string()).collect()
}

fn error(text: &str) -> String {
    Program::parse("test", text).unwrap_err().to_string().lines().next().unwrap().to_owned()
}

#[test]
fn expressions_have_their_values_in_c() {
    let table = [
        ("1 + 2 * 3 - 4", 3),
        ("10 - 3 - 2", 5),
        ("-7 / 2", -3),
        ("-7 % 2", -1),
        ("2 -1", 1),
        ("- - 3", 3),
        ("!0 + !5", 1),
        ("1 < 2 == 2 <= 2", 1),
        ("0 && 1 / 0 || 7", 1),
        ("1 || 1 / 0", 1),
        ("-9223372036854775808 % -1", 0),
        ("true != false && 3 > 2 && 2 >= 2", 1),
    ];
    for (expression, value) in table {
        assert_eq!(
            outcomes(&format!("thread T {{ local v = {expression}; }}")),
            [format!("T.v={value}")]
        );
    }
}

#[test]
fn statements_do_what_they_say() {
    let table: [(&str, &[&str]); 9] = [
        (
            "proc f(n) { if (n == 0) return 1; return n * f(n - 1); } shared x; thread T { x = f(5); }",
            &["x=120"],
        ),
        (
            "const c = [3, 4, 5, 6]; shared s; thread T { for (i in 0..4) { \
             if (i == 1) continue; else if (i == 3) break; else s += c[i]; } }",
            &["s=8"],
        ),
        (
            "thread T { local a[2] = {1, 2}, b[2] = 1; b[a[0]]++; local same = a == b; }",
            &["T.a[0]=1 T.a[1]=2 T.b[0]=1 T.b[1]=2 T.same=1"],
        ),
        ("shared x; thread T(i in 1..3) { x += i; }", &["x=1", "x=2", "x=3"]),
        (
            "shared x; proc take() { atomic { x++; return x; } } thread T(i in 0..2) { local t = take(); }",
            &["x=2 T0.t=1 T1.t=2", "x=2 T0.t=2 T1.t=1"],
        ),
        (
            "shared s; thread T { parallel for (w in [1]) { if (w < 2) { spawn(2); spawn(3); continue; } \
             atomic { s += w; } } local seen = s; }",
            &["s=5 T.seen=5"],
        ),
        ("thread T { local a = * + *; assume(a != 1); }", &["T.a=0", "T.a=2"]),
        ("thread T { local a = 1 && *, b = * && 1; }", &["T.a=1 T.b=0", "T.a=1 T.b=1"]),
        (
            "shared x; thread A { atomic { x = 1; assume(*); x = 2; } } thread B { assert(x != 1); }",
            &["x=2"],
        ),
    ];
    for (text, expected) in table {
        assert_eq!(outcomes(text), expected, "{text}");
    }
}

#[test]
fn faults_are_failures_of_the_program() {
    let table = [
        ("x = 9223372036854775807 + x;", Fault::Overflow),
        ("x = -9223372036854775808 / -x;", Fault::Overflow),
        ("x = 1 % (x - 1);", Fault::DivisionByZero),
        ("a[2] = 0;", Fault::IndexOutOfRange),
        ("x = a[-x];", Fault::IndexOutOfRange),
        ("unlock(m);", Fault::LockNotHeld),
        ("lock(m); lock(m);", Fault::Deadlock),
        ("atomic { take(); }", Fault::LockInAtomic),
        ("x = partial();", Fault::NoResult),
    ];
    for (body, fault) in table {
        let program = parse(&format!(
            "shared x = 1, a[2]; lock m; proc take() {{ lock(m); }} \
             proc partial() {{ if (x == 0) return 1; }} thread T {{ {body} }}"
        ));
        let found = explore(&program, Method::Unfolding, &Limits::default());
        assert_eq!(Vec::from_iter(found.failures.iter().map(|failure| failure.kind)), [fault]);
    }
}

#[test]
fn what_never_ends_hits_a_bound() {
    let table = [
        ("while (1) {}", Bound::Step(10_000_000, "instructions")),
        ("while (1) x = 1;", Bound::Steps(10_000)),
        ("atomic { while (1) x = 1; }", Bound::Step(1 << 18, "shared accesses")),
        ("atomic { while (*) {} }", Bound::Step(64, "choices")),
        ("again();", Bound::Step(1 << 16, "values on the call stack")),
        ("parallel for (w in 0..1000000000000) {}", Bound::Tasks),
    ];
    for (body, bound) in table {
        let program =
            parse(&format!("shared x; proc again() {{ again(); }} thread T {{ {body} }}"));
        for method in [Method::All, Method::Lfs] {
            assert_eq!(explore(&program, method, &Limits::default()).reason, Some(bound), "{body}");
        }
    }
}

#[test]
fn errors_point_at_their_cause() {
    let table = [
        ("", "1:1: the program has no `thread`"),
        ("shared x\nthread T {}", "1:9: expected `;`, found `thread`"),
        ("thread T { local a = ; }", "1:22: expected an expression, found `;`"),
        (
            "thread T { local a = 99999999999999999999; }",
            "1:22: this number does not fit in 64 bits",
        ),
        ("thread T {} /* open", "1:13: this comment is never closed"),
        ("thread T { { } }", "1:12: expected `}` or a statement, found `{`"),
        ("thread T {\n\n", "1:11: expected `}` or a statement, found the end of the file"),
        (
            "thread T { int a; }",
            "1:16: expected `=` after this name (`local` declares a variable), found `a`",
        ),
        ("shared é; thread T { é[0] = 1; }", "1:22: `é` is not an array"),
        ("shared x; thread T { local x; }", "1:28: `x` is already declared"),
        ("thread T { if (1) { local a; } a = 1; }", "1:32: `a` is not declared"),
        ("proc f() {} thread T { local a = f(); }", "1:34: `f` returns no result"),
        ("proc f(a) {} thread T { f(); }", "1:25: `f` takes 1 argument(s), not 0"),
        ("shared a[2] = {1}; thread T {}", "1:8: `a` has 2 elements but 1 values"),
        ("shared a[1000000]; thread T {}", "1:8: `a` must have 1 to 65536 elements"),
        (
            "thread T { parallel for (w in [1]) break; }",
            "1:36: `break` cannot leave a `parallel for`",
        ),
        (
            "thread T { local s; parallel for (w in [1]) s = w; }",
            "1:45: `s` is local to the thread, so iterations only read it",
        ),
    ];
    for (text, message) in table {
        assert_eq!(error(text), message);
    }
}

#[test]
fn only_nesting_is_limited() {
    let many = |piece: &str| piece.repeat(20_000);
    for opener in ["local a = (", "if (1) ", "atomic { ", "f(", "a["] {
        let text =
            format!("thread T {{ {}{}", opener, many(opener.trim_start_matches("local a = ")));
        assert!(error(&text).contains("nested more than 100 levels"), "{opener}");
    }
    let (sum, nots, arms) = (many("1 + "), many("!"), many("if (0) {} else "));
    let text = format!("thread T {{ local a = {sum} {nots} 1; {arms} a++; }}");
    assert_eq!(outcomes(&text), ["T.a=20002"]);
}

#[test]
fn line_ends_and_comments_change_nothing() {
    let text = "\u{feff}# one\r\nshared x; // two\rthread T {\u{a0}x /* three */ = 007; }";
    assert_eq!(outcomes(text), ["x=7"]);
}
