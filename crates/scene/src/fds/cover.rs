//! Tells the author of a scene what its FDS output leaves unknown.

use throng_geometry::mesh::Cell;

use super::FdsSource;
use super::channel::{Channel, NEAR};
use super::output::NEEDED;
use super::quantity::{Gas, Quantity};
use super::reading::Conversion;
use super::slice::Head;
use super::visibility::USUAL_CAP;
use crate::checker::Checker;
use crate::plan::Plan;

/// A floor or stair is named if less of it than this is covered.
const ENOUGH: f64 = 0.95;

/// The most floors, stairs or files that one warning names.
const MOST_NAMED: usize = 5;

/// A place where somebody may stand, and the area that it stands for.
struct Probe {
    surface: usize,
    head: Head,
    area: f64,
}

/// What one quantity's slices give over the plan.
struct Survey {
    /// The area covered on each surface.
    covered: Vec<f64>,
    /// The area for which the slice is well below people's heads.
    low: f64,
    /// The earliest end before the time limit, the latest late start, and the first pause.
    end: Option<f32>,
    start: Option<f32>,
    pause: Option<(f32, f32)>,
    lacks_temperature: bool,
}

impl FdsSource {
    pub(super) fn check_cover(&self, check: &mut Checker, plan: &Plan, time_limit: f64) {
        let probes: Vec<_> =
            plan.mesh.cells.iter().flat_map(|cell| self.probes(plan, cell)).collect();
        let mut areas = vec![0.0; plan.floors.len() + plan.stairs.len()];
        probes.iter().for_each(|probe| areas[probe.surface] += probe.area);
        let channels = &self.output.channels;
        let survey = |channel| self.survey(channel, &probes, areas.len(), time_limit);
        let surveys: Vec<_> = channels.iter().map(survey).collect();
        let covers_nothing = |survey: &Survey| survey.covered.iter().all(|&area| area == 0.0);
        if !probes.is_empty() && surveys.iter().all(covers_nothing) {
            let advice = "set `origin` and `elevation`, or add a slice 1.8 m above the floor";
            let message = format!("no slice lies over the walkable area at head height; {advice}");
            check.error("smv", message);
            return;
        }
        // Quantities that fall short in the same way share a warning.
        let mut faults: Vec<(String, Vec<String>)> = Vec::new();
        for (channel, survey) in channels.iter().zip(&surveys) {
            for fault in self.faults(survey, plan, &areas, time_limit) {
                match faults.iter_mut().find(|known| known.0 == fault) {
                    Some(known) => known.1.push(name_of(channel)),
                    None => faults.push((fault, vec![name_of(channel)])),
                }
            }
        }
        let faults = faults.iter().map(|(fault, names)| {
            format!("the output of {} {fault}", listed(names, "and", usize::MAX))
        });
        for message in faults.chain(self.absences()).chain(self.oddities()) {
            check.warn("smv", message);
        }
    }

    /// The middles of a cell's four quarters.
    fn probes(&self, plan: &Plan, cell: &Cell) -> [Probe; 4] {
        let (surface, centre) = (cell.surface as usize, cell.shape.centre());
        let [a, b, c] = cell.shape.0;
        [a, b, c, centre].map(|corner| {
            let at = plan.global(centre.midpoint(corner));
            let head = self.head(at, plan.height(surface, at));
            Probe { surface, head, area: f64::from(cell.shape.area()) / 4.0 }
        })
    }

    fn survey(&self, channel: &Channel, probes: &[Probe], surfaces: usize, limit: f64) -> Survey {
        let [from, until] = [(-self.start).max(0.0), limit - self.start].map(|time| time as f32);
        let channels = &self.output.channels;
        let heat = channels.iter().find(|channel| channel.quantity == Quantity::Temperature);
        let mut survey = Survey {
            covered: vec![0.0; surfaces],
            low: 0.0,
            end: None,
            start: None,
            pause: None,
            lacks_temperature: false,
        };
        for &Probe { surface, head, area } in probes {
            let Some((early, late)) = channel.choose(head, from).zip(channel.choose(head, until))
            else {
                continue;
            };
            survey.covered[surface] += area;
            if early[0].layer.above < -NEAR {
                survey.low += area;
            }
            survey.lacks_temperature |=
                matches!(early[0].slice.reading.conversion, Conversion::OverAirDensity(_))
                    && heat.and_then(|heat| heat.choose(head, from)).is_none();
            for times in early.iter().map(|choice| &choice.slice.timeline) {
                if from < times.first && !times.speaks_for(from, self.output.end) {
                    survey.start = Some(times.first.max(survey.start.unwrap_or(f32::MIN)));
                }
                survey.pause = survey.pause.or(times.pauses.first().copied());
            }
            for times in late.iter().map(|choice| &choice.slice.timeline) {
                if until > times.last && !times.speaks_for(until, self.output.end) {
                    survey.end = Some(times.last.min(survey.end.unwrap_or(f32::MAX)));
                }
            }
        }
        survey
    }

    /// Each continues "the output of smoke".
    fn faults(&self, survey: &Survey, plan: &Plan, areas: &[f64], limit: f64) -> Vec<String> {
        let mut faults = Vec::new();
        let share = |(surface, (covered, all)): (usize, (&f64, &f64))| {
            let place = match plan.stair(surface) {
                Some(stair) => format!("stair `{}`", stair.name),
                None => format!("floor `{}`", plan.floors[surface].name),
            };
            (*covered < ENOUGH * all).then(|| format!("{:.0} % of {place}", 100.0 * covered / all))
        };
        let shares = survey.covered.iter().zip(areas).enumerate().filter_map(share);
        let shares: Vec<_> = shares.collect();
        if !shares.is_empty() {
            let shares = listed(&shares, "and", MOST_NAMED);
            faults.push(format!("covers {shares} at head height; the rest is not assessed"));
        }
        if survey.low > survey.covered.iter().sum::<f64>() / 2.0 {
            faults.push(format!(
                "lies more than {NEAR} m below people's heads, where the air is usually better"
            ));
        }
        if survey.lacks_temperature {
            faults.push("is a density, which is not assessed without TEMPERATURE beside it".into());
        }
        let scene_time = |time: f32| ((f64::from(time) + self.start) * 10.0).round() / 10.0;
        if let Some(start) = survey.start.map(scene_time) {
            faults.push(format!("begins at {start} s; earlier times are not assessed"));
        }
        if let Some([from, to]) = survey.pause.map(|(from, to)| [from, to].map(scene_time)) {
            faults.push(format!("has no frames from {from} to {to} s, which is not assessed"));
        }
        if let Some(end) = survey.end.map(scene_time) {
            faults.push(format!(
                "ends at {end} s, before the time limit of {limit} s; later times are not assessed"
            ));
        }
        faults
    }

    fn absences(&self) -> Vec<String> {
        let is_absent = |it| self.output.channels.iter().all(|channel| channel.quantity != it);
        let mut messages = Vec::new();
        let absent: Vec<_> = NEEDED.into_iter().filter(|&it| is_absent(it)).collect();
        if !absent.is_empty() {
            let names = Vec::from_iter(absent.iter().map(|it| it.words().to_string()));
            let criteria = Vec::from_iter(absent.iter().map(|it| it.criterion().words().into()));
            messages.push(format!(
                "the output has no {}, so {} {} not assessed",
                listed(&names, "or", usize::MAX),
                listed(&criteria, "and", usize::MAX),
                if absent.len() == 1 { "is" } else { "are" },
            ));
        }
        let lesser = [Gas::Co2, Gas::Hcn].map(Quantity::Gas).into_iter();
        let names = Vec::from_iter(lesser.filter(|&it| is_absent(it)).map(|it| it.words().into()));
        if !names.is_empty() && !is_absent(Quantity::Gas(Gas::Co)) {
            messages.push(format!(
                "the output has no {}; if the fire makes any, the toxic dose is too low",
                listed(&names, "or", usize::MAX)
            ));
        }
        messages
    }

    fn oddities(&self) -> Vec<String> {
        let mut messages = Vec::new();
        let cap = self.output.visibility_cap;
        if cap < USUAL_CAP - 0.1 {
            let effect = match cap < self.least_sight {
                true => "sight is not assessed there",
                false => "thinner smoke goes unnoticed",
            };
            messages.push(format!(
                "visibility never passes {cap:.1} m, which is taken for its cap and for clear air; {effect}"
            ));
        }
        if !self.output.cut_files.is_empty() {
            let files = listed(&self.output.cut_files, "and", MOST_NAMED);
            messages.push(format!("the last frame of {files} is cut off, and is left out"));
        }
        messages
    }
}

fn name_of(channel: &Channel) -> String {
    match channel.species.as_str() {
        "" | "SOOT" => channel.quantity.words().into(),
        species => format!("smoke ({species})"),
    }
}

/// Such as "a, b and 3 more".
fn listed(items: &[String], conjunction: &str, most: usize) -> String {
    let mut items = items.to_vec();
    if items.len() > most {
        let more = items.split_off(most - 1).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
