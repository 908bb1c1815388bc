//! The numbers of riding lifts.

super::tunable! {
    /// How people share a lift.
    Lifts {
        /// How many of a car's places a wheelchair or an evacuation chair takes.
        wheelchair_places: "", 1.0..=20.0;
        /// How many a bed takes.
        bed_places: "", 1.0..=50.0;
        /// How long a car waits for somebody who is on their way in.
        doors_held: "s", 5.0..=120.0;
        /// By what share another way must be quicker before somebody gives up a lift for it.
        loyalty: "", 0.0..=0.9;
    }
}
