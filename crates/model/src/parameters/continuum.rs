//! The numbers of continuum crowds.

super::tunable! {
    /// How continuum crowds weigh their way.
    Continuum {
        /// The side of a cell of the field.
        cell_size: "m", 0.1..=20.0;
        /// The time between solutions of the field.
        interval: "s", 0.05..=10.0;
        /// The walking speed that the field is solved for.
        free_speed: "m/s", 0.1..=10.0;
        /// The splatted density below which people walk freely.
        sparse: "", 0.25..=10.0;
        /// The splatted density above which people go no faster than the flow.
        dense: "", 0.3..=20.0;
        /// The share of free speed that a crowd never takes away.
        slowest: "", 0.02..=1.0;
        /// The weight of time in the cost of a way; the rest is that of length.
        haste: "", 0.0..=1.0;
        /// The weight of all discomfort in the cost of a way.
        fussiness: "", 0.0..=10.0;
        /// How far ahead the places of people with other goals are foreseen.
        prediction: "s", 0.0..=5.0;
        /// The discomfort of where somebody with another goal is about to be.
        strangers: "", 0.0..=50.0;
        /// How far ahead vehicles and scheduled discomfort are foreseen.
        foresight: "s", 0.0..=60.0;
        /// The discomfort of where a vehicle is; it fades along the way ahead.
        traffic: "", 0.0..=200.0;
        /// The discomfort of flames and other dangers.
        danger: "", 0.0..=1000.0;
        /// The discomfort of smoke, for each unit of extinction.
        smoke: "m", 0.0..=100.0;
        /// The discomfort of water, for each metre of depth.
        water: "1/m", 0.0..=100.0;
    }
}

impl Continuum {
    /// Free where people are few, and no faster than their `flow` where they are dense.
    #[inline]
    pub fn pace(&self, density: f32, flow: f32) -> f32 {
        let crowding =
            ((density - self.sparse) / (self.dense - self.sparse).max(1e-3)).clamp(0.0, 1.0);
        1.0 + crowding * (flow.clamp(self.slowest, 1.0) - 1.0)
    }
}
