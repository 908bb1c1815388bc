//! The numbers of behaviour planning.

super::tunable! {
    /// How actors plan.
    Planner {
        /// The most nodes that one search expands.
        budget: "", 10.0..=2_000_000.0;
        /// How much room actors leave beside vehicles and each other.
        margin: "m", 0.05..=1.0;
        /// How long an actor with no plan waits before searching again.
        retry_after: "s", 0.5..=300.0;
    }
}
