//! The numbers of feeling.

super::tunable! {
    /// How emotions grow, spread and fade.
    Feeling {
        /// Scales how strongly situations move emotions.
        sensitivity: "", 0.0..=5.0;
        /// Scales everyone's thresholds; lower shows emotions sooner.
        thresholds: "", 0.1..=3.0;
        /// The share of its threshold below which an emotion stops showing.
        release: "", 0.1..=1.0;
        /// The time in which an emotion fades by about two thirds.
        fading: "s", 1.0..=600.0;
        /// How fast an emotion passes from those who show it; 0 turns contagion off.
        contagion: "1/s", 0.0..=2.0;
        /// The distance at which contagion has weakened to nothing.
        contagion_range: "m", 0.5..=15.0;
        /// Scales how much an emotion that shows changes walking; 0 leaves choices alone too.
        effect: "", 0.0..=2.0;
        /// The density above which people feel crowded.
        crowded_above: "1/m²", 0.5..=8.0;
        /// How fast a calm steward nearby takes away stress and anger.
        calming: "1/s", 0.0..=2.0;
        /// The distance at which a steward no longer calms.
        calming_range: "m", 1.0..=30.0;
        /// How much a steward is moved, as a share of what others of that personality are.
        steward_sensitivity: "", 0.0..=1.0;
    }
}
