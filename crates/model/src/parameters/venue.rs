//! The numbers of queueing, watching and stewarding.

super::tunable! {
    /// How people queue, watch and heed stewards.
    Venue {
        /// How long a neutral person waits before they are wholly impatient, where a service does not say.
        patience: "s", 10.0..=7200.0;
        /// How many turns a patient person must gain by changing queue. The impatient change for one.
        loyalty: "", 1.0..=100.0;
        /// How hard the wholly impatient press on in a bunch.
        bunch_urge: "", 0.0..=1.0;
        /// How strongly an audience leans to the front; at 1 it spreads evenly.
        front_bias: "", 1.0..=4.0;
        /// The densest standing crowd that the least keen walk into.
        least_tolerance: "1/m²", 0.5..=8.0;
        /// The densest standing crowd that the keenest walk into.
        most_tolerance: "1/m²", 0.5..=8.0;
        /// How much denser a crowd the keenest press into at full urge.
        urge_tolerance: "1/m²", 0.0..=10.0;
        /// How far from a post people hear its stewards.
        earshot: "m", 1.0..=30.0;
        /// The distance that people keep when stewards ask them to wait.
        waiting_distance: "m", 0.4..=2.0;
    }
}
