//! The numbers of keeping company.

super::tunable! {
    /// How parties keep together, and how people who mingle gather by aggression.
    Company {
        /// How far apart the members of a party walk before they wait for each other.
        straggle: "m", 1.5..=20.0;
        /// How long people wait for, or go to, those of their party before they go on alone.
        patience: "s", 0.0..=3600.0;
        /// The speed at which somebody who is down is carried.
        carrying_speed: "m/s", 0.1..=2.0;
        /// How far away people who mingle sense each other's aggression.
        sensing_range: "m", 1.0..=15.0;
        /// How fast aggression returns to a person's own level.
        returning: "1/s", 0.0..=1.0;
        /// How fast aggression moves towards that of the people around.
        conforming: "1/s", 0.0..=1.0;
        /// The difference in aggression beyond which people repel each other.
        tolerance: "", 0.05..=0.95;
        /// The pull between people of equal aggression; the strongest repulsion is 1.
        attraction: "", 0.0..=2.0;
        /// How far full anger raises a person's own level towards 1.
        arousal: "", 0.0..=1.0;
        /// The aggression above which somebody incites those around them.
        hostile_above: "", 0.1..=0.95;
    }
}
