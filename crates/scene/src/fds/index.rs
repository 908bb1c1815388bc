//! The `.smv` file: the meshes of a run, and the slice files written on them.

use std::str::FromStr;

use crate::shape::FARTHEST;

/// The coordinates of a mesh's nodes along x, y and z.
pub(super) type MeshAxes = [Vec<f64>; 3];

#[derive(Debug, Default)]
pub(super) struct Index {
    pub meshes: Vec<MeshAxes>,
    pub slices: Vec<Entry>,
    /// The label of each kind of 3D smoke, with its light extinction in m²/kg.
    pub smokes: Vec<(String, f32)>,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub line: usize,
    pub mesh: usize,
    pub layout: Layout,
    /// The first and last node on each axis, where the index gives them.
    pub bounds: Option<[i32; 6]>,
    pub file: String,
    pub quantity: String,
    pub unit: String,
}

/// Where a slice's values lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Layout {
    Nodes,
    Cells,
    /// On nodes, this many metres above the ground.
    Terrain(f64),
    /// On faces or cut cells.
    Other,
}

pub(super) fn parse(text: &str) -> Result<Index, String> {
    let mut lines = Lines { rest: text.lines(), number: 0 };
    let mut index = Index::default();
    let mut promised_meshes = None;
    let mut cell_counts: Option<[usize; 3]> = None;
    while let Some(line) = lines.next() {
        // Keywords start in the first column; titles, names and data are indented.
        let keyword = line.split(char::is_whitespace).next().unwrap_or_default();
        match keyword {
            "TITLE" | "CHID" => drop(lines.next()),
            "NMESHES" => {
                promised_meshes = Some(lines.numbers::<usize, 1>("the number of meshes")?[0])
            }
            "GRID" => {
                cell_counts = Some(lines.numbers("three cell counts")?);
                index.meshes.push(MeshAxes::default());
            }
            "TRNX" | "TRNY" | "TRNZ" => {
                let axis = usize::from(keyword.as_bytes()[3] - b'X');
                let (Some(mesh), Some(counts)) = (index.meshes.last_mut(), cell_counts) else {
                    return Err(lines.fault(format!("{keyword} comes before any GRID")));
                };
                mesh[axis] = lines.axis(counts[axis])?;
            }
            "SLCF" => index.slices.push(lines.entry(line, Layout::Nodes)?),
            "SLCC" => index.slices.push(lines.entry(line, Layout::Cells)?),
            "SLCT" => index.slices.push(lines.entry(line, lines.terrain(line)?)?),
            "SLCD" | "SLFL" => index.slices.push(lines.entry(line, Layout::Other)?),
            "SMOKF3D" | "SMOKG3D" => {
                let smoke = lines.smoke(&line[keyword.len()..]);
                index.smokes.extend(smoke.filter(|smoke| !index.smokes.contains(smoke)));
            }
            _ => {}
        }
    }
    index.check(promised_meshes)?;
    Ok(index)
}

impl Index {
    fn check(&self, promised_meshes: Option<usize>) -> Result<(), String> {
        let meshes = self.meshes.len();
        match promised_meshes {
            Some(promised) if promised != meshes => {
                return Err(format!(
                    "it is cut off: it describes {meshes} of its {promised} meshes"
                ));
            }
            _ if meshes == 0 => {
                return Err("it has no GRID: it is cut off, or not an FDS .smv file".into());
            }
            _ => {}
        }
        if let Some(mesh) = self.meshes.iter().position(|axes| axes.iter().any(Vec::is_empty)) {
            return Err(format!("it is cut off: mesh {} lacks TRNX, TRNY or TRNZ", mesh + 1));
        }
        match self.slices.iter().find(|entry| entry.mesh >= meshes) {
            Some(Entry { line, mesh, .. }) => {
                Err(format!("line {line}: the slice is on mesh {}, of {meshes}", mesh + 1))
            }
            None => Ok(()),
        }
    }
}

struct Lines<'a> {
    rest: std::str::Lines<'a>,
    number: usize,
}

impl<'a> Lines<'a> {
    fn next(&mut self) -> Option<&'a str> {
        self.number += 1;
        self.rest.next()
    }

    fn fault(&self, cause: String) -> String {
        format!("line {}: {cause}", self.number)
    }

    fn expect(&mut self, what: &str) -> Result<&'a str, String> {
        let line = self.next().map(str::trim);
        line.ok_or_else(|| self.fault(format!("it is cut off where {what} should be")))
    }

    fn numbers<T: FromStr, const N: usize>(&mut self, what: &str) -> Result<[T; N], String> {
        let line = self.expect(what)?;
        leading_numbers(line)
            .ok_or_else(|| self.fault(format!("expected {what}, found {line:.40?}")))
    }

    /// The node coordinates under `TRNX`, after the lines that say how they were stretched.
    fn axis(&mut self, cells: usize) -> Result<Vec<f64>, String> {
        if cells == 0 {
            return Err(self.fault("the mesh has no cells along this axis".into()));
        }
        let [stretches] = self.numbers::<usize, 1>("a count of transformations")?;
        for _ in 0..stretches {
            self.expect("a transformation")?;
        }
        let mut nodes: Vec<f64> = Vec::new();
        for node in 0..=cells {
            let [number, at] = self.numbers::<f64, 2>("a node's number and coordinate")?;
            if number != node as f64 {
                return Err(self.fault(format!("expected node {node}, found node {number}")));
            }
            if !(-FARTHEST..=FARTHEST).contains(&at) || nodes.last().is_some_and(|&last| at <= last)
            {
                return Err(
                    self.fault(format!("the coordinate {at} does not follow the one before"))
                );
            }
            nodes.push(at);
        }
        Ok(nodes)
    }

    /// The layout that `SLCT mesh height` gives.
    fn terrain(&self, header: &str) -> Result<Layout, String> {
        match leading_numbers::<f64, 2>(&header[4..]) {
            Some([_, height]) if height.is_finite() => Ok(Layout::Terrain(height)),
            _ => Err(self.fault("expected the terrain slice's height above the ground".into())),
        }
    }

    /// The label of 3D smoke, two lines down, if its header gives a mesh and an extinction.
    fn smoke(&mut self, header: &str) -> Option<(String, f32)> {
        let [_, extinction] = leading_numbers::<f32, 2>(header)?;
        let label = self.next().and(self.next())?.trim();
        (extinction > 0.0 && extinction < 1e6).then(|| (label.into(), extinction))
    }

    /// A slice's five lines, the first being `SLCF mesh [# kind] [% id] [& bounds] [! index]`.
    fn entry(&mut self, header: &str, layout: Layout) -> Result<Entry, String> {
        let line = self.number;
        let (head, bounds) = header.rsplit_once('&').map_or((header, None), |(a, b)| (a, Some(b)));
        let head = head.split('%').next().unwrap_or_default();
        let (head, kind) = head.split_once('#').unwrap_or((head, "STRUCTURED"));
        let mesh = leading_numbers::<usize, 1>(&head[4..]).and_then(|[mesh]| mesh.checked_sub(1));
        let mesh = mesh.ok_or_else(|| self.fault("expected the slice's mesh number".into()))?;
        let bounds = bounds.map(|bounds| {
            let bounds = leading_numbers(bounds.split('!').next().unwrap_or_default());
            bounds.ok_or_else(|| self.fault("expected six indices after the &".into()))
        });
        let bounds = bounds.transpose()?;
        let layout = if kind.trim() == "STRUCTURED" { layout } else { Layout::Other };
        let file = self.expect("the slice's file name")?.into();
        let quantity = self.expect("the slice's quantity")?.into();
        self.expect("the slice's short name")?;
        let unit = self.expect("the slice's unit")?.into();
        Ok(Entry { line, mesh, layout, bounds, file, quantity, unit })
    }
}

fn leading_numbers<T: FromStr, const N: usize>(text: &str) -> Option<[T; N]> {
    let numbers: Option<Vec<T>> =
        text.split_whitespace().take(N).map(|word| word.parse().ok()).collect();
    numbers?.try_into().ok()
}
