//! The numbers of strolling through a town.

super::tunable! {
    /// How strollers use a street, and how a stranger among them behaves.
    Strolling {
        /// How far to the right of a street's middle the usual stroller keeps, as a share of the room.
        keep_right: "", -1.0..=1.0;
        /// The standard deviation of that share among people.
        side_spread: "", 0.0..=1.0;
        /// How far from a danger that they know of strollers keep their trips.
        berth: "m", 0.0..=200.0;
        /// How far behind a follower keeps.
        follow_gap: "m", 2.0..=50.0;
        /// How far from their spot a loiterer drifts.
        loiter_range: "m", 2.0..=100.0;
        /// How long a loiterer stands between drifts, on average.
        loiter_pause: "s", 0.0..=600.0;
    }
}
