//! `throng import`: makes a scene from another program's file.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use miette::Result;
use throng_document::print;
use throng_import::osm::Bounds;
use throng_import::{ImportOptions, Imported, LayerRule, Unit, import};
use throng_model::files::write_keeping_old;
use throng_scene::text::{LoadOptions, SceneText};

use super::Outcome;
use super::arguments::{keep_apart, one_of, within};
use super::output::{note, say, show};

const EXAMPLES: &str = "\
Examples:
  throng import school.ifc -o school.ron
  throng import plan.dxf -o plan.ron --units mm --layer 'A-WALL*=walls' --layer seats=obstacles
  throng import ground.dxf first.dxf -o house.ron --storey 2.8
  throng import sheet.dxf -o house.ron --plan 2,1
  throng import city.osm.pbf -o centre.ron --box 24.94,60.165,24.95,60.172 --people 2000

Roles of layers: walkable, obstacles, walls, doors, windows, openings, stairs, exits, starts,
journeys, parameters, ignore.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct Import {
    /// An IFC, DXF, WKT or OpenStreetMap file, or a DXF for each storey from the lowest
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// The scene to write
    #[arg(short, long, value_name = "SCENE.ron")]
    output: PathBuf,
    /// The drawing's unit [default: its header's, or what its doors and size show]
    #[arg(long, value_parser = one_of(Unit::ALL.map(|unit| (unit.symbol(), "", unit))), ignore_case = true)]
    units: Option<Unit>,
    /// Say what a layer or an IFC class holds; `*` in its name matches any text; may be repeated
    #[arg(long = "layer", value_name = "NAME=ROLE")]
    layers: Vec<LayerRule>,
    /// Close gaps between lines up to this wide
    #[arg(long, value_name = "METRES", value_parser = |text: &str| within(text, ImportOptions::GAPS), default_value_t = ImportOptions::default().gap)]
    gap: f64,
    /// People in each start area or room [default: by its `number=` label, its area or its use; 500 in a town]
    #[arg(long, value_name = "N")]
    people: Option<u32>,
    /// Keep only this part of an OpenStreetMap file, in degrees
    #[arg(long = "box", value_name = "W,S,E,N", allow_hyphen_values = true)]
    bounds: Option<Bounds>,
    /// Take this plan of a sheet, or stack these from the lowest storey
    #[arg(long = "plan", value_name = "N,…", value_delimiter = ',')]
    plans: Vec<usize>,
    /// The height from each stacked plan to the next [default: 3]
    #[arg(long, value_name = "METRES", value_parser = |text: &str| within(text, ImportOptions::STOREYS))]
    storey: Option<f64>,
}

impl Import {
    pub(super) fn run(self) -> Result<Outcome> {
        self.files.iter().try_for_each(|file| keep_apart(file, &self.output))?;
        let options = ImportOptions {
            unit: self.units,
            layers: self.layers,
            gap: self.gap,
            people: self.people,
            bounds: self.bounds,
            plans: self.plans,
            storey: self.storey,
        };
        let Imported { scene, report } = import(&self.files, &options)?;
        if let Some(backup) = write_keeping_old(&self.output, &print(&scene))? {
            note(format!("the earlier {} is now {}", self.output.display(), backup.display()));
        }

        say(format!("wrote {}: {}", self.output.display(), report.summary))?;
        report.findings().try_for_each(say)?;
        report.warnings().for_each(note);
        report.account().try_for_each(say)?;
        // Writing to a pipe or a device leaves nothing to read back.
        if self.output.is_file() {
            let loaded = SceneText::open(&self.output)?.load(&LoadOptions::default())?;
            loaded.warnings.iter().for_each(|warning| show(warning));
        }
        Ok(Outcome::Done)
    }
}
