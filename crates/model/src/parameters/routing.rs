//! The numbers of finding a way.

super::tunable! {
    /// How people find and choose their way.
    Routing {
        /// The time between looks at the way ahead.
        look_interval: "s", 0.05..=2.0;
        /// The time between choices among different ways.
        choice_interval: "s", 0.5..=20.0;
        /// How far away people notice crowds, shut doors and dangers in clear air.
        notice_range: "m", 2.0..=50.0;
        /// How much better another way must be before people change to it.
        loyalty: "", 0.0..=1.0;
        /// How much it must save before people turn round. The second time costs four times this, the third nine.
        turning_price: "m", 0.0..=100.0;
        /// How far away people judge the queue at a door or a stair that they can see, in clear air.
        queue_range: "m", 2.0..=100.0;
        /// How many people a second they expect each metre of a door to pass.
        door_capacity: "1/(m s)", 0.2..=5.0;
        /// The same for a stair.
        stair_capacity: "1/(m s)", 0.2..=5.0;
        /// How far, in all, people go out of their way by choice.
        detour_budget: "m", 0.0..=200.0;
        /// How much room people leave round a danger.
        danger_margin: "m", 0.0..=5.0;
        /// How long people with no open way wait before they try another again.
        retry_after: "s", 2.0..=300.0;
    }
}
