//! The limits past which a place is untenable.

super::tunable! {
    /// The tenability criteria, at head height. They judge a run, and change nobody's behaviour.
    Tenability {
        /// The least visibility.
        visibility: "m", 0.0..=100.0;
        /// The hottest air.
        temperature: "°C", 25.0..=1500.0;
        /// The strongest radiant heat.
        radiation: "kW/m²", 0.1..=1000.0;
        /// The most carbon monoxide.
        co: "ppm", 1.0..=1e6;
        /// The most carbon dioxide.
        co2: "%", 0.1..=100.0;
        /// The most hydrogen cyanide.
        hcn: "ppm", 1.0..=1e6;
        /// The most irritant gas, as hydrogen chloride.
        irritants: "ppm", 1.0..=1e6;
        /// The least oxygen.
        oxygen: "%", 0.0..=20.0;
        /// The deepest water.
        water: "m", 0.01..=100.0;
        /// The toxic or heat dose (FED) at which somebody counts as exposed, however mild the air.
        dose: "", 0.01..=100.0;
    }
}
