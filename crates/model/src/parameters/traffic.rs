//! The numbers of giving way to vehicles.

super::tunable! {
    /// How people keep out of the way of vehicles.
    Traffic {
        /// How far ahead people see that a vehicle would hit them.
        horizon: "s", 0.5..=15.0;
        /// How much room people leave between themselves and a vehicle.
        margin: "m", 0.0..=3.0;
    }
}
