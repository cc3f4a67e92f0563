//! The thresholds at which the engine changes its ways. None of them can change a verdict, only
//! the time that it takes, and the tests run with extreme ones to show that.

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Whether to try running the test forwards.
    pub forward: bool,
    /// It goes first where the average read has more candidates than this.
    pub dense_candidates: usize,
    /// Whether failed rounds lead to a search for a run on one memory.
    pub one_memory: bool,
    /// The levels of inference before the solver starts. What lies deeper, such as the cascade
    /// from a unit clause, is left to the solver's own propagation.
    pub root_levels: usize,
    /// The levels of inference once all sources are chosen.
    pub levels: usize,
    /// A process or a chain is long if it has at least one in so many of the operations.
    pub long_share: usize,
    /// Shorter chains get clocks too, where all clocks together then have at most so many entries,
    /// not counting those that fill up a clock's last group.
    pub clock_entries: usize,
    /// The writes of a variable are compared pair by pair if it has at most so many.
    pub few_writes: usize,
    /// The last stage of the encoding waits for so many failed rounds. It costs about as much as
    /// they do, and often the stages before it have missed only a few cycles.
    pub patience: u64,
    /// Contracting a chain may make so many new links for each link that it has.
    pub joins_per_link: usize,
    /// Simplifying the clauses of a stage may take about so many steps for each.
    pub presolve_effort: usize,
    /// The search for short cycles looks at each edge about so often.
    pub cycle_effort: usize,
    /// How many times over the lineariser may place the nodes, before inference and after it.
    pub quick_effort: usize,
    pub full_effort: usize,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning {
            forward: true,
            dense_candidates: 8,
            one_memory: true,
            root_levels: 2,
            levels: 40,
            long_share: 32,
            clock_entries: 1 << 25,
            few_writes: 8,
            patience: 6,
            joins_per_link: 4,
            presolve_effort: 60,
            cycle_effort: 30,
            quick_effort: 3,
            full_effort: 30,
        }
    }
}
