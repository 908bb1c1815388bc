//! The numbers of walking on stairs.

super::tunable! {
    /// How people keep their distance on stairs, merge and tire.
    Stairs {
        /// How many treads behind another somebody stops, centre to centre.
        treads_apart: "", 0.0..=5.0;
        /// The time that people keep behind the person in front.
        time_gap: "s", 0.05..=3.0;
        /// The share of two bodies' width within which one is in the other's lane.
        lane_width: "", 0.1..=2.0;
        /// How many times as dense a crowd seems as on the level, in how much it slows people.
        crowding: "", 0.2..=4.0;
        /// The share of their speed at which people let in a stream that has had fewer turns.
        deference: "", 0.05..=1.0;
        /// The height that people climb before they start to tire.
        fresh_for: "m", 0.0..=100.0;
        /// The further height after which they are as tired as they get.
        tires_over: "m", 1.0..=500.0;
        /// The share of their climbing speed that they then have left.
        tired_pace: "", 0.1..=1.0;
        /// The height that they recover from in each second that they do not climb.
        recovery: "m/s", 0.0..=1.0;
    }
}
