//! The figures and the drawing of services.

use throng_model::Figures;
use throng_model::prop::{Form, Prop, Rgb};

use super::Counters;
use crate::prelude::*;
use crate::world::ActiveScene;

const OPEN: Rgb = [56, 176, 96];
const SHUT: Rgb = [212, 64, 56];
const PAINT: Rgb = [226, 196, 84];

/// Times are in seconds, and summed over people.
#[derive(Clone, Default)]
pub struct Tally {
    pub served: u32,
    pub gave_up: u32,
    pub switched: u32,
    started: u32,
    waited: f64,
    longest_wait: f32,
    stepping_up: f64,
    serving: f64,
    peak_queue: usize,
    queueing: f64,
    /// For how long anyone has been in a lane or a queue.
    in_use: f64,
}

impl Tally {
    pub fn start(&mut self, wait: f32, step_up: f32, service: f32) {
        self.started += 1;
        self.waited += f64::from(wait);
        self.longest_wait = self.longest_wait.max(wait);
        self.stepping_up += f64::from(step_up);
        self.serving += f64::from(service);
    }

    pub fn pass_time(&mut self, seconds: f64, waiting: usize, busy: usize) {
        self.peak_queue = self.peak_queue.max(waiting);
        self.queueing += seconds * waiting as f64;
        if waiting + busy > 0 {
            self.in_use += seconds;
        }
    }
}

pub fn figures(world: &World, figures: &mut Figures) {
    let services = &world.resource::<ActiveScene>().venue.services;
    for (service, counter) in services.iter().zip(&world.resource::<Counters>().0) {
        let (tally, started) = (&counter.tally, f64::from(counter.tally.started));
        let counts = [
            ("served", tally.served as usize),
            ("gave_up", tally.gave_up as usize),
            ("switched", tally.switched as usize),
            ("queue", counter.lengths.iter().sum()),
            ("peak_queue", tally.peak_queue),
        ];
        let means = [
            ("mean_queue", tally.queueing / tally.in_use),
            ("mean_wait", tally.waited / started),
            ("max_wait", tally.longest_wait.into()),
            ("mean_step_up", tally.stepping_up / started),
            ("mean_service", tally.serving / started),
        ];
        counts
            .into_iter()
            .for_each(|(name, count)| figures.set(&["services", &service.name, name], count));
        means
            .into_iter()
            .for_each(|(name, mean)| figures.set(&["services", &service.name, name], mean));
    }
}

pub fn draw_lanes(world: &World, props: &mut Vec<Prop>) {
    let services = &world.resource::<ActiveScene>().venue.services;
    for (service, counter) in services.iter().zip(&world.resource::<Counters>().0) {
        for (index, (lane, &open)) in service.lanes.iter().zip(&counter.open).enumerate() {
            let ring = Prop::new(
                service.floor,
                Form::Ring { centre: lane.desk, radius: 0.35 },
                if open { OPEN } else { SHUT },
            );
            props.push(match index == service.lanes.len() / 2 {
                true => ring.labelled(format!(
                    "{}: {} waiting",
                    service.name,
                    counter.lengths.iter().sum::<usize>()
                )),
                false => ring,
            });
        }
    }
}

pub fn draw_lines(world: &World, props: &mut Vec<Prop>) {
    for service in &world.resource::<ActiveScene>().venue.services {
        for queue in service.queues.iter().filter(|queue| queue.places.len() > 1) {
            props.push(Prop::new(
                service.floor,
                Form::Line { points: queue.places.clone(), width: 0.08 },
                PAINT,
            ));
        }
    }
}
