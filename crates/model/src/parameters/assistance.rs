//! The numbers of moving those who cannot leave alone.

super::tunable! {
    /// How teams move people.
    Assistance {
        /// The length of a bed.
        bed_length: "m", 1.5..=2.6;
        /// The width of a bed.
        bed_width: "m", 0.9..=1.2;
        /// How far into a place of safety people are taken, to leave its door clear.
        depth: "m", 1.0..=30.0;
        /// How long helpers stay with somebody whom they have brought to safety.
        handover: "s", 0.0..=600.0;
        /// How long it takes to pick up somebody who is down.
        picking_up: "s", 0.0..=600.0;
        /// How long a team leaves somebody whom it could not reach or move.
        retry_after: "s", 5.0..=600.0;
    }
}
