//! The numbers of walking on terrain.

super::tunable! {
    /// How slopes slow people.
    Slopes {
        /// The rise in a metre at which people are slowest.
        steepest_climb: "", 0.05..=5.0;
        /// The fall in a metre at which people are slowest.
        steepest_descent: "", 0.05..=5.0;
        /// The share of level speed that no slope takes away.
        slowest: "", 0.02..=1.0;
    }
}

impl Slopes {
    /// The share of level speed that is left where the way ahead gains `rise` in a metre.
    #[inline]
    pub fn pace(&self, rise: f32) -> f32 {
        let steepness = (rise / self.steepest_climb).max(-rise / self.steepest_descent).min(1.0);
        1.0 - steepness * (1.0 - self.slowest)
    }
}
