//! The figures of people's safety, all made from their accounts.

use std::collections::BTreeMap;

use throng_model::Figures;
use throng_model::account::{Account, Safety};
use throng_model::parameters::Tenability;
use throng_model::shape::Point;
use throng_model::summary::Summary;
use throng_model::tenability::Criterion;
use throng_scene::Scene;

/// How many of those who are stuck a warning names.
const NAMED: usize = 5;
/// One step in flames can give any dose at all, which would swamp a mean.
const MOST_IN_A_MEAN: f32 = 10.0;

fn latest(times: impl IntoIterator<Item = f64>) -> Option<f64> {
    times.into_iter().reduce(f64::max)
}

/// To the millisecond, which hides the noise of sums and of `f32`.
fn rounded(seconds: f64) -> f64 {
    (seconds * 1e3).round() / 1e3
}

/// A run as it stands.
pub struct Outcome<'a> {
    pub scene: &'a Scene,
    pub summary: &'a Summary,
    /// In order of id.
    pub accounts: &'a [Account],
    pub limits: &'a Tenability,
    /// The least margin of any place, by the criteria that are known.
    pub margin: Option<f32>,
}

impl Outcome<'_> {
    pub fn report(&self, figures: &mut Figures) {
        self.shelters(figures);
        self.rset(figures);
        self.clearance(figures);
        self.doses(figures);
        self.tenability(figures);
        self.stuck(figures);
        self.unaware(figures);
    }

    /// Those who still wait for a cue, when others have had theirs.
    fn unaware(&self, figures: &mut Figures) {
        let waits = |account: &&Account| {
            self.scene.groups[account.group as usize].response.pre_movement.is_some()
                && account.alerted.is_none()
                && account.safe.is_none()
                && account.overcome.is_none()
        };
        let count = self.accounts.iter().filter(waits).count();
        if count > 0 && self.accounts.iter().any(|account| account.alerted.is_some()) {
            figures.set(
                &["warnings", "unaware"],
                format!("no alarm or other cue has reached {count} of those inside"),
            );
        }
    }

    fn shelters(&self, figures: &mut Figures) {
        let building = &self.scene.building;
        for (kind, places, safety) in [
            ("refuges", &building.refuges, Safety::Refuge as fn(u32) -> Safety),
            ("compartments", &building.compartments, Safety::Compartment),
            ("assembly_points", &building.assembly_points, Safety::AssemblyPoint),
        ] {
            for (index, place) in (0..).zip(places) {
                let arrivals = self.accounts.iter().filter_map(|account| account.safe);
                let times = arrivals.filter(|&(_, at)| at == safety(index)).map(|(time, _)| time);
                figures.set(&[kind, &place.name, "count"], times.clone().count());
                figures.set(&[kind, &place.name, "last"], latest(times));
            }
        }
        figures.set(&["sheltered"], self.summary.safe - self.summary.out);
    }

    /// That of the last person to be safe. There is none until everybody is.
    fn rset(&self, figures: &mut Figures) {
        let all = self.accounts.iter().filter_map(Account::rset);
        let last = all.max_by(|a, b| a.total.total_cmp(&b.total));
        let last = last.filter(|_| self.summary.safe == self.summary.people);
        let parts = last.map(|rset| [rset.detection, rset.pre_movement, rset.travel, rset.total]);
        for (index, name) in
            ["detection", "pre_movement", "travel", "total"].into_iter().enumerate()
        {
            figures.set(&["rset", name], parts.map(|parts| rounded(parts[index])));
        }
    }

    /// How many used each floor and stair, and when the last left it or was safe on it.
    fn clearance(&self, figures: &mut Figures) {
        let plan = &self.scene.plan;
        let name = |surface| match plan.whole_stair(surface) {
            Some(stair) => ("stairs", stair),
            None => ("floors", &*plan.floors[surface].name),
        };
        // The flights and landings of a stairwell are one place.
        let mut places = Vec::new();
        let mut indices = BTreeMap::new();
        let place_of = |surface| {
            let name = name(surface);
            *indices.entry(name).or_insert_with(|| {
                places.push((name, 0_u64, 0.0_f64, None));
                places.len() - 1
            })
        };
        let of_surface: Vec<usize> =
            (0..plan.floors.len() + plan.stairs.len()).map(place_of).collect();
        for account in self.accounts {
            let earlier = account.passed.iter().filter(|(surface, _)| *surface != account.surface);
            let last = (account.surface, account.safe_at().unwrap_or(f64::INFINITY));
            for &(surface, left) in earlier.chain([&last]) {
                let (_, count, cleared, latest) = &mut places[of_surface[surface as usize]];
                *count += u64::from(latest.replace(account.id) != Some(account.id));
                *cleared = cleared.max(left);
            }
        }
        for ((kind, name), count, cleared, _) in places {
            figures.set(&[kind, name, "count"], count);
            figures.set(&[kind, name, "cleared"], (count > 0).then_some(cleared));
        }
    }

    fn doses(&self, figures: &mut Figures) {
        let mean = |group: Option<u32>, people: u64| {
            let members =
                self.accounts.iter().filter(|one| group.is_none_or(|group| one.group == group));
            let doses =
                members.map(|one| Some(f64::from(one.exposure.dose()?.min(MOST_IN_A_MEAN))));
            doses.sum::<Option<f64>>().map(|sum| sum / people.max(1) as f64 + 0.0)
        };
        for (index, group) in (0..).zip(&self.scene.groups) {
            if let Some(tally) = self.summary.groups.get(&group.name) {
                figures.set(&["groups", &group.name, "mean_dose"], mean(Some(index), tally.people));
            }
        }
        let exposures = || self.accounts.iter().map(|account| &account.exposure);
        let is_known = exposures().all(|exposure| exposure.dose().is_some());
        let peak = exposures().map(|exposure| exposure.least_dose()).fold(0.0, f32::max);
        let over = exposures().filter(|exposure| exposure.least_dose() >= self.limits.dose).count();
        figures.set(&["dose", "mean"], mean(None, self.summary.people));
        figures.set(&["dose", "peak"], is_known.then_some(peak));
        figures.set(&["dose", "over_limit"], (is_known || over > 0).then_some(over));
        if !is_known {
            figures.set(&["dose", "peak_at_least"], peak);
        }
        let falls = self.accounts.iter().filter_map(|account| account.overcome);
        let times = falls.filter(|(_, cause)| cause.is_hazard()).map(|(time, _)| time);
        figures.set(&["first_down"], times.reduce(f64::min));
    }

    /// Harm that is known stands, whatever else is unknown. The lack of it does not.
    fn tenability(&self, figures: &mut Figures) {
        let exposures = || self.accounts.iter().map(|account| &account.exposure);
        let unknown = self.summary.unknown.criteria;
        let known = |count: u64, is_unknown: bool| (count > 0 || !is_unknown).then_some(count);
        for criterion in Criterion::ALL {
            let count = exposures().filter(|one| one.criteria.contains(criterion)).count() as u64;
            figures.set(
                &["tenability", "by", criterion.key()],
                known(count, unknown.contains(criterion)),
            );
        }
        let margin = self.margin.filter(|&margin| margin < 0.0 || unknown.is_empty());
        let first = exposures().filter_map(|one| one.first).reduce(f32::min);
        figures.set(&["tenability", "exposed"], known(self.summary.exposed, !unknown.is_empty()));
        figures.set(&["tenability", "margin"], margin.map(|margin| rounded(margin.into())));
        figures.set(&["tenability", "first_exposed"], first.map(|first| rounded(first.into())));
        if !unknown.is_empty() {
            let keys: Vec<_> = unknown.iter().map(Criterion::key).collect();
            let words: Vec<_> = unknown.iter().map(Criterion::words).collect();
            let warning = format!(
                "{} not assessed: the FDS output does not cover every place and time that people were in",
                words.join(", ")
            );
            figures.set(&["tenability", "not_assessed"], keys);
            figures.set(&["warnings", "not_assessed"], warning);
        }
    }

    fn stuck(&self, figures: &mut Figures) {
        let plan = &self.scene.plan;
        let tell = |account: &Account| {
            let surface = account.surface as usize;
            let place = plan
                .stair(surface)
                .map_or(&plan.floors[plan.floor_of(surface)].name, |stair| &stair.name);
            let (id, at) = (account.id.0, Point::from(account.position));
            Some(format!("person {id} near {at} on `{place}`, {}", account.stuck.as_ref()?))
        };
        let mut told: Vec<_> = self.accounts.iter().filter_map(tell).take(NAMED).collect();
        match self.summary.stuck as usize - told.len() {
            _ if told.is_empty() => return,
            0 => {}
            more => told.push(format!("and {more} more")),
        }
        figures.set(
            &["warnings", "stuck"],
            format!("{} stuck: {}", self.summary.stuck, told.join("; ")),
        );
    }
}
