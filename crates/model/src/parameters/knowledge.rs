//! The numbers of knowing and learning a place.

super::tunable! {
    /// How people tell each other things, and how strangers find their way.
    Knowledge {
        /// How near people come to tell each other of blocked ways and dead ends; 0 turns it off.
        telling_range: "m", 0.0..=5.0;
        /// How far away a stranger makes out the place, its exits and its signs in clear air.
        viewing_range: "m", 3.0..=50.0;
        /// How much farther a stranger walks to leave by a familiar exit.
        familiarity: "m", 0.0..=200.0;
        /// How much farther a stranger walks to leave by the exit that others make for.
        herding: "m", 0.0..=50.0;
        /// By how much a stranger misjudges a distance, as a share of it.
        misjudging: "", 0.0..=0.9;
    }
}
