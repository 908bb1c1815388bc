//! The numbers of bodies that press on each other.

super::tunable! {
    /// How force passes through a packed crowd, and what it does to people.
    Crush {
        /// The force with which somebody who is held up leans forward, at full urge.
        lean: "N", 0.0..=1000.0;
        /// The force that somebody's feet hold, and do not pass on.
        footing: "N", 0.0..=500.0;
        /// Under this thrust people walk as they choose, and at twice it they are wholly swept along.
        sway: "N", 1.0..=5000.0;
        /// How long a body takes to pass a force on.
        lag: "s", 0.05..=2.0;
        /// The force that presses bodies halfway to their cores.
        firmness: "N", 100.0..=10000.0;
        /// How strongly pressed bodies resist sliding, as a share of the force on them.
        friction: "", 0.0..=5.0;
        /// The fastest that bodies spring apart when a load eases.
        springing: "m/s", 0.0..=1.0;
        /// The force of a shove for room, and of a lunge in a surge.
        shove: "N", 0.0..=2000.0;
        /// How often somebody under a harmful load shoves for room.
        shove_rate: "1/s", 0.0..=1.0;
        /// The speed above which somebody who is swept along may fall.
        stumble_speed: "m/s", 0.0..=2.0;
        /// Their chance of a fall for each metre that they are swept beyond that speed.
        fall_chance: "1/m", 0.0..=10.0;
        /// The load that people bear without harm.
        safe_load: "N", 100.0..=5000.0;
        /// How long the median person lasts under twice that load.
        endurance: "s", 1.0..=3600.0;
        /// How many times faster the fallen are harmed.
        fallen_harm: "", 1.0..=20.0;
        /// How long it takes to recover wholly, once the load is off.
        recovery: "s", 1.0..=3600.0;
        /// The density that draws a warning, and above which crowd pressure counts.
        warning_density: "1/m²", 1.0..=10.0;
        /// The crowd pressure that draws a warning.
        warning_pressure: "1/s²", 0.001..=1.0;
    }
}
