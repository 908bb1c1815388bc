//! The numbers that scale every personality.

super::tunable! {
    /// Factors on everyone's personality, and how personalities choose their way.
    Character {
        /// Scales how far away others are heeded.
        sight: "", 0.2..=3.0;
        /// Scales how many others are heeded.
        neighbours: "", 0.2..=3.0;
        /// Scales how far ahead collisions are avoided.
        horizon: "", 0.2..=10.0;
        /// Scales personal space.
        space: "", 0.2..=4.0;
        /// Scales free speed.
        speed: "", 0.2..=3.0;
        /// How far those who take the emptiest way walk to meet one person fewer, a metre of width.
        shyness: "m", 0.0..=30.0;
    }
}
