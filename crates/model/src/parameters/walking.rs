//! The numbers of walking.

super::tunable! {
    /// How people walk among others.
    Walking {
        /// How sharply density slows people; lower is slower.
        ease: "1/m²", 0.5..=10.0;
        /// The density at which a crowd can only shuffle.
        jam_density: "1/m²", 3.0..=12.0;
        /// The share of free speed that density never takes away.
        shuffle: "", 0.02..=1.0;
        /// How far ahead density is felt.
        look_ahead: "m", 0.0..=1.5;
        /// The radius over which density is felt.
        feel_radius: "m", 0.5..=2.0;
        /// The time that people keep behind the person in front.
        time_gap: "s", 0.05..=3.0;
        /// On open ground, the share of their speed that continuum crowds keep however closely they follow.
        streaming: "", 0.0..=1.0;
        /// The share of the time gap that people give up after standing in a queue.
        eagerness: "", 0.0..=0.9;
        /// How far that eagerness also overcomes the slowing by density, as the crowd thins.
        urge: "", 0.0..=2.0;
        /// The distance, centre to centre, at which a calm person stops behind another.
        standstill: "m", 0.2..=1.0;
        /// The share of two bodies' width within which one is in the other's lane.
        lane_width: "", 0.1..=1.5;
        /// The same in a crowd of `packed` or more, where people do not edge into the gaps between others.
        packed_lane_width: "", 0.1..=1.5;
        /// The density ahead at which lanes are that wide. They start to widen at half of it.
        packed: "1/m²", 1.0..=10.0;
        /// How strongly people drift towards emptier ground beside them.
        spreading: "", 0.0..=2.0;
        /// How strongly people who are held back edge towards a freer lane.
        overtaking: "", 0.0..=5.0;
        /// The share of a lane that those who cut past others disregard.
        cutting_in: "", 0.0..=0.6;
        /// How strongly those who trail others steer into their line, when they meet a crowd.
        filing: "1/m", 0.0..=3.0;
        /// How much less people are turned aside while they cut past others or walk in file.
        steadiness: "", 0.0..=1.0;
        /// The share of a passage's width that a dense crowd fans out over where the way bends.
        fanning: "", 0.0..=1.0;
        /// How strongly people keep right of those who come towards them; negative keeps left.
        keep_right: "", -2.0..=2.0;
        /// How fast people gather speed.
        acceleration: "m/s²", 0.3..=20.0;
        /// How fast people turn to face the way that they walk.
        turning: "1/s", 1.0..=30.0;
        /// How far ahead people avoid walls.
        wall_horizon: "s", 0.05..=2.0;
        /// How far people like to keep their shoulders from walls.
        wall_margin: "m", 0.0..=0.5;
        /// How long it takes to open a closed door.
        door_opening: "s", 0.0..=30.0;
        /// How long it stays open for the next person.
        door_held: "s", 0.5..=30.0;
        /// How long people are held up before they claim the right of way.
        give_way_after: "s", 0.1..=30.0;
    }
}

impl Walking {
    /// The share of free speed that a density leaves, by Weidmann's formula.
    #[inline]
    pub fn pace_at(&self, density: f32) -> f32 {
        let room = (self.ease * (1.0 / density.max(0.05) - 1.0 / self.jam_density)).max(0.0);
        // Six terms of the exponential's series are within half a percent of the pace, and far quicker.
        let growth = 1.0
            + room
                * (1.0
                    + room
                        * (0.5 + room * (1.0 / 6.0 + room * (1.0 / 24.0 + room * (1.0 / 120.0)))));
        (1.0 - 1.0 / growth).max(self.shuffle)
    }
}
