use std::fs;
use std::path::PathBuf;

use glam::{DVec3, dvec2, dvec3};
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;
use throng_model::air::Air;
use throng_model::files::FileError;
use throng_model::tenability::Criterion;
use throng_testing::fuzz::rounds;

use super::FdsOutput;
use super::slice::{Footing, Head};
use crate::Scene;

mod choices;
mod quantities;
mod unknowns;

const SMOKE: [&str; 2] = ["SOOT EXTINCTION COEFFICIENT", "1/m"];
const HEAT: [&str; 2] = ["TEMPERATURE", "C"];
const CO: [&str; 2] = ["CARBON MONOXIDE VOLUME FRACTION", "mol/mol"];
const HEAD: DVec3 = dvec3(1.0, 1.0, 1.8);
const PLANE: [i32; 6] = [0, 4, 0, 2, 2, 2];

/// A run on two meshes side by side, each 4 × 2 × 6 m in cells of 1 m.
struct Run {
    folder: TempDir,
    index: String,
    slices: usize,
    /// Those of the frames of the slices that are added next.
    times: Vec<f32>,
}

impl FdsOutput {
    fn air(&self, at: DVec3, time: f32) -> Air {
        self.sample(Head { at, footing: Footing::Storey }, time, 10.0).0
    }

    fn knows(&self, criterion: Criterion, at: DVec3, time: f32) -> bool {
        let head = Head { at, footing: Footing::Storey };
        !self.sample(head, time, 10.0).1.criteria.contains(criterion)
    }

    fn has_gap(&self, at: DVec3, time: f32) -> bool {
        self.sample(Head { at, footing: Footing::Storey }, time, 10.0).1.has_gap
    }
}

impl Run {
    fn new() -> Self {
        let mut index = "TITLE\n GRID test\n\nNMESHES\n     2\n\n".to_string();
        for west in [0, 4] {
            index += "GRID   MESH\n    4    2    6    0\n\n";
            for (axis, start, cells) in [("X", west, 4), ("Y", 0, 2), ("Z", 0, 6)] {
                index += &format!("TRN{axis}\n    0\n");
                index.extend(
                    (0..=cells).map(|node| format!("{node:5} {:13}.00000\n", start + node)),
                );
            }
        }
        Self { folder: TempDir::new().unwrap(), index, slices: 0, times: vec![0.0, 10.0] }
    }

    fn at_times(self, times: impl IntoIterator<Item = u16>) -> Self {
        Self { times: times.into_iter().map(f32::from).collect(), ..self }
    }

    /// Adds a level slice of one value on the first mesh.
    fn even(self, quantity: [&str; 2], value: f32) -> Self {
        self.with("SLCF 1", quantity, PLANE, |_, _| value)
    }

    fn scene(&self, fields: &str) -> Scene {
        self.read().unwrap();
        let path = self.folder.path().join("scene.ron");
        fs::write(&path, format!(r#"(version: 1, fds: (smv: "run.smv"), {fields})"#)).unwrap();
        Scene::load(path, &Default::default()).unwrap()
    }

    /// Adds a slice whose values come from the time and the indices.
    fn with(
        mut self,
        header: &str,
        [quantity, unit]: [&str; 2],
        bounds: [i32; 6],
        value: impl Fn(f32, [f32; 3]) -> f32,
    ) -> Self {
        self.slices += 1;
        let listed = bounds.map(|bound| bound.to_string()).join(" ");
        let number = self.slices;
        self.index += &format!(
            "{header} & {listed} ! {number}\n {number}.sf\n {quantity}\n short\n {unit}\n"
        );
        let mut records =
            Vec::from([quantity, "short", unit].map(|name| format!("{name:30.30}").into_bytes()));
        records.push(bounds.iter().flat_map(|bound| bound.to_le_bytes()).collect());
        let [i1, i2, j1, j2, k1, k2] = bounds;
        for &time in &self.times {
            let nodes = (k1..=k2)
                .flat_map(|k| (j1..=j2).flat_map(move |j| (i1..=i2).map(move |i| [i, j, k])));
            records.push(time.to_le_bytes().into());
            records.push(
                nodes.flat_map(|node| value(time, node.map(|n| n as f32)).to_le_bytes()).collect(),
            );
        }
        let framed = records.iter().flat_map(|record| {
            let length = (record.len() as u32).to_le_bytes();
            [&length, record.as_slice(), &length].concat()
        });
        fs::write(self.slice_file(number), framed.collect::<Vec<u8>>()).unwrap();
        self
    }

    fn slice_file(&self, number: usize) -> PathBuf {
        self.folder.path().join(format!("{number}.sf"))
    }

    fn read(&self) -> Result<FdsOutput, FileError> {
        let path = self.folder.path().join("run.smv");
        fs::write(&path, &self.index).unwrap();
        FdsOutput::read(&path)
    }

    fn error(&self) -> String {
        self.read().unwrap_err().to_string()
    }
}

fn smoke_on_both_meshes() -> Run {
    Run::new().with("SLCF 1", SMOKE, PLANE, |time, [i, j, _]| time * (i + 10.0 * j)).with(
        "SLCF 2 # STRUCTURED % a & b",
        SMOKE,
        PLANE,
        |time, [i, j, _]| time * (4.0 + i + 10.0 * j),
    )
}

#[test]
fn values_are_linear_in_space_and_time_across_meshes_and_hold_after_the_end() {
    let output = smoke_on_both_meshes().read().unwrap();
    for x in [0.0, 1.5, 4.0, 6.25, 8.0] {
        assert_eq!(output.air(dvec3(x, 0.5, 1.8), 5.0).smoke, 5.0 * (x as f32 + 5.0));
    }
    assert_eq!(output.air(dvec3(1.0, 0.0, 1.8), 99.0).smoke, 10.0);
    assert_eq!(output.air(dvec3(9.0, 0.5, 1.8), 5.0), Air::FRESH);
}

#[test]
fn a_base_in_another_folder_keeps_its_fds_output() {
    let run = smoke_on_both_meshes();
    run.read().unwrap();
    let base =
        r#"(version: 1, floors: [(walkable: [Rect((0, 0), (8, 2))])], fds: (smv: "run.smv"))"#;
    fs::write(run.folder.path().join("base.ron"), base).unwrap();
    let heir = run.folder.path().join("other/heir.ron");
    fs::create_dir(heir.parent().unwrap()).unwrap();
    fs::write(&heir, r#"(base: "../base.ron")"#).unwrap();
    assert!(crate::Scene::load(heir, &Default::default()).unwrap().fire.fds.is_some());
}

#[test]
fn the_ghost_cells_of_a_cell_centred_slice_are_skipped() {
    let value = |_, [i, j, k]: [f32; 3]| 100.0 * i + 10.0 * j + k;
    let output = Run::new().with("SLCC 1", SMOKE, [0, 4, 0, 2, 0, 6], value).read().unwrap();
    assert_eq!(output.air(dvec3(0.0, 0.0, 0.0), 0.0).smoke, 111.0);
    assert_eq!(output.air(dvec3(3.9, 1.9, 1.8), 0.0).smoke, 422.0);
}

#[test]
fn each_storey_takes_the_slice_at_its_own_height() {
    let run = Run::new().with("SLCF 1", SMOKE, PLANE, |_, _| 1.0);
    assert!(!run.read().unwrap().knows(Criterion::Sight, dvec3(1.0, 1.0, 4.8), 0.0));
    let output = run.with("SLCF 1", SMOKE, [0, 4, 0, 2, 5, 5], |_, _| 2.0).read().unwrap();
    assert_eq!([1.8, 4.8].map(|z| output.air(dvec3(1.0, 1.0, z), 0.0).smoke), [1.0, 2.0]);
}

#[test]
fn gases_and_visibility_arrive_in_our_units() {
    let run = Run::new()
        .with("SLCF 1", ["CARBON MONOXIDE VOLUME FRACTIO", "mol/mol"], PLANE, |_, _| 0.001)
        .with("SLCF 1", ["OXYGEN VOLUME FRACTION", "mol/mol"], PLANE, |_, _| 0.125)
        .with(
            "SLCF 1",
            ["SOOT VISIBILITY", "m"],
            PLANE,
            |time, _| {
                if time > 0.0 { 6.0 } else { 30.0 }
            },
        );
    let [before, after] =
        [0.0, 10.0].map(|time| run.read().unwrap().air(dvec3(1.0, 1.0, 2.0), time));
    assert_eq!((before.smoke, after.smoke, after.co.round(), after.o2), (0.0, 0.5, 1000.0, 12.5));
}

#[test]
fn a_slice_file_cut_at_any_byte_is_refused_by_name_or_ends_sooner() {
    let run = smoke_on_both_meshes();
    let whole = fs::read(run.slice_file(1)).unwrap();
    let first_frame_ends = whole.len() - (12 + 8 + 15 * 4);
    for length in 0..whole.len() {
        fs::write(run.slice_file(1), &whole[..length]).unwrap();
        if length < first_frame_ends {
            let error = run.error();
            assert!(error.contains("1.sf: it is cut off"), "{length}: {error}");
            continue;
        }
        let output = run.read().unwrap();
        assert!(!output.knows(Criterion::Sight, HEAD, 1.0), "{length}");
        assert_eq!(output.cut_files == ["1.sf"], length > first_frame_ends, "{length}");
    }
}

#[test]
fn an_index_cut_anywhere_before_its_first_slice_ends_is_refused() {
    let mut run = Run::new().with("SLCF 1", SMOKE, PLANE, |_, _| 1.0);
    run.index.pop();
    while run.index.pop().is_some() {
        assert!(run.error().contains("run.smv: "), "{}", run.index);
    }
}

#[test]
fn unsupported_output_is_refused_with_the_reason() {
    let error = |header, quantity, bounds, value| {
        Run::new().with(header, quantity, bounds, |_, _| value).error()
    };
    for (error, reason) in [
        (error("SLCF 1", ["VELOCITY", "m/s"], PLANE, 1.0), "only VELOCITY"),
        (error("SLCF 1", SMOKE, [2, 2, 0, 2, 0, 6], 1.0), "(vertical)"),
        (error("SLCT 1", SMOKE, PLANE, 1.0), "terrain slice's height"),
        (error("SLCF 1 # CUT_CELLS", SMOKE, PLANE, 1.0), "cut cells"),
        (error("SLCF 1", ["TEMPERATURE", "K"], PLANE, 1.0), "only C is supported"),
        (error("SLCF 3", SMOKE, PLANE, 1.0), "mesh 3, of 2"),
        (error("SLCF 1", SMOKE, [0, 5, 0, 2, 2, 2], 1.0), "which mesh 1 lacks"),
        (error("SLCF 1", SMOKE, PLANE, f32::NAN), "impossible value NaN"),
    ] {
        assert!(error.contains(reason), "{error}");
    }
    let run = smoke_on_both_meshes();
    fs::write(run.slice_file(2), 30u32.to_be_bytes()).unwrap();
    assert!(run.error().contains("big-endian"));
}

#[test]
fn damaged_files_give_an_error_or_finite_values() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let mut run = smoke_on_both_meshes();
    let (index, slice) = (run.index.clone().into_bytes(), fs::read(run.slice_file(1)).unwrap());
    let mut refused = 0;
    for round in 0..rounds(3000) {
        let mut files = [index.clone(), slice.clone()];
        let bytes = &mut files[round % 2];
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..bytes.len());
            match random.random_range(0..4) {
                0 => bytes[at] = random.random(),
                1 => bytes[at] = b"0123456789-\n &#"[random.random_range(0..15)],
                2 => drop(bytes.splice(at..at, *b"99999999999")),
                _ => drop(bytes.remove(at)),
            }
        }
        run.index = String::from_utf8_lossy(&files[0]).into();
        fs::write(run.slice_file(1), &files[1]).unwrap();
        let Ok(output) = run.read() else {
            refused += 1;
            continue;
        };
        for x in 0..=8 {
            assert!(output.air(dvec3(x.into(), 1.5, 2.0), 7.0).smoke.is_finite());
        }
    }
    assert!((rounds(1000)..rounds(3000)).contains(&refused), "{refused}");
}

#[test]
#[ignore = "needs the FDS sample under THRONG_DATA"]
fn real_output_has_the_known_peaks_and_means() {
    let data = PathBuf::from(std::env::var_os("THRONG_DATA").expect("THRONG_DATA is set"));
    let output = FdsOutput::read(&data.join("data/fds/ASET_animation.smv")).unwrap();
    let at_node = |i: i32, j: i32, time| {
        output.air(dvec3(f64::from(i) / 5.0, f64::from(j) / 5.0, 1.8), time).smoke
    };
    let second_frame = 10.023;
    assert_eq!(output.end, 120.0);
    assert!((at_node(7, 7, second_frame) - 5.5249).abs() < 5e-4);
    for (time, peak, mean) in [(second_frame, 5.5249, 0.03331), (120.0, 4.6342, 0.53244)] {
        let values =
            Vec::from_iter((0..=150).flat_map(|i| (0..=50).map(move |j| at_node(i, j, time))));
        let found = values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64;
        assert!((values.iter().copied().fold(0.0, f32::max) - peak).abs() < 5e-4);
        assert!((found - mean).abs() < 1e-5, "{found}");
    }
}
