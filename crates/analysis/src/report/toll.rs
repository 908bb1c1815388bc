//! What a run cost its people, and that in words, worst first.

use throng_model::Figures;
use throng_model::tenability::Criterion;

use super::words::{counted, seconds};

/// The figures that every headline is made from.
#[derive(Clone, Debug, PartialEq)]
pub struct Toll {
    pub people: usize,
    pub overcome: usize,
    pub rescued: usize,
    /// Those known to have been, though others may have been too.
    pub exposed: usize,
    /// The longest that anyone stayed in a place that was untenable.
    pub lateness: Option<f64>,
    pub stuck: usize,
    pub stranded: usize,
    /// Those short of safety at the end, in a place that offers any.
    pub not_safe: usize,
    /// Whether it is known, by every criterion, what everyone went through.
    pub is_assessed: bool,
    /// Whether the place has an exit or a shelter.
    pub offers_safety: bool,
    exposed_to: Vec<&'static str>,
    end: f64,
}

impl Toll {
    pub fn of(results: &Figures) -> Self {
        let count = |path: &[&str]| results.number(path).unwrap_or(0.0) as usize;
        let kinds = ["exits", "refuges", "compartments", "assembly_points"];
        let offers_safety = kinds.iter().any(|kind| !results.names(&[kind]).is_empty());
        let people = count(&["people"]);
        let passed =
            Criterion::ALL.into_iter().filter(|by| count(&["tenability", "by", by.key()]) > 0);
        let margin = results.number(&["tenability", "margin"]);
        Self {
            people,
            overcome: count(&["overcome"]),
            rescued: count(&["rescued"]),
            exposed: count(&["tenability", "exposed"]),
            lateness: margin.filter(|&margin| margin < 0.0).map(|margin| -margin),
            stuck: count(&["stuck"]),
            stranded: count(&["stranded"]),
            not_safe: if offers_safety { people.saturating_sub(count(&["safe"])) } else { 0 },
            is_assessed: results.get(&["tenability", "not_assessed"]).is_none(),
            offers_safety,
            exposed_to: passed.map(Criterion::words).collect(),
            end: results.number(&["time"]).unwrap_or(0.0),
        }
    }

    /// Greater for the worse of two runs.
    pub(super) fn severity(&self) -> impl Ord + use<> {
        let (down, is_late) = (self.overcome.saturating_sub(self.rescued), self.lateness.is_some());
        (
            self.overcome,
            down,
            self.exposed,
            is_late,
            self.stuck + self.stranded,
            self.not_safe,
            !self.is_assessed,
        )
    }

    pub fn is_clear(&self) -> bool {
        self.harm().is_empty() && self.not_safe == 0 && self.is_assessed
    }

    /// A sentence for each kind of harm that was done.
    pub fn harm(&self) -> Vec<String> {
        let were = |count| counted(count, "person was", "people were");
        let mut sentences = Vec::new();
        if self.overcome > 0 {
            sentences.push(match self.rescued {
                0 => format!("{} overcome.", were(self.overcome)),
                rescued => format!(
                    "{} overcome, of whom {} brought to safety.",
                    were(self.overcome),
                    counted(rescued, "was", "were")
                ),
            });
        }
        if self.exposed > 0 || self.lateness.is_some() {
            let who = if self.exposed > 0 { were(self.exposed) } else { "People were".into() };
            let by = match &self.exposed_to[..] {
                [] => String::new(),
                criteria => format!(" ({})", criteria.join(", ")),
            };
            let late = self.lateness.map_or(String::new(), |late| {
                format!(", up to {} after a place became so", seconds(late))
            });
            sentences.push(format!("{who} in untenable conditions{by}{late}."));
        }
        if self.stuck > 0 {
            sentences.push(format!("{} stuck when the run ended.", were(self.stuck)));
        }
        if self.stranded > 0 {
            let who = counted(self.stranded, "person", "people");
            sentences.push(format!("{who} knew of no way out when the run ended."));
        }
        sentences
    }

    pub(super) fn shortfall(&self) -> Option<String> {
        let (people, end) = (counted(self.people, "person", "people"), seconds(self.end));
        (self.not_safe > 0).then(|| {
            format!(
                "Of {people}, {} had not reached safety when the run ended at {end}.",
                self.not_safe
            )
        })
    }
}
