//! Holds docs/scenes.md to the format: its examples load, and it names every field and keyword.

use std::collections::BTreeSet;

use throng_document::probe::{Form, Probe};
use throng_document::{Kind, Node};

use super::file::SceneFile;
use crate::origin::Origin;
use crate::text::{LoadOptions, SceneText};

fn page() -> String {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/scenes.md");
    throng_model::files::read_text(path.as_ref()).unwrap()
}

/// An example is a whole scene, or fields to lay over the first example.
#[test]
fn every_example_loads_with_all_its_variants() {
    let page = page();
    let examples: Vec<_> =
        page.split("```ron\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let first = SceneText::new(Origin::Memory, examples[0]).unwrap().own;
    let mut failures = Vec::new();
    for example in examples {
        let is_whole = example.contains("version:");
        let text = if is_whole { example.into() } else { format!("({example})") };
        let loaded = SceneText::new(Origin::Memory, &text).and_then(|mut text| {
            text.base = text.base.or((!is_whole).then(|| first.clone()));
            let mut variants =
                text.variants().into_iter().map(|name| Some(name.into())).chain([None]);
            variants.try_for_each(|variant| {
                text.load(&LoadOptions { variant, ..LoadOptions::default() }).map(drop)
            })
        });
        failures.extend(loaded.err().map(|error| format!("{example}{error}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn every_field_and_keyword_is_named() {
    let page = page();
    let in_code = page.split('`').skip(1).step_by(2);
    let named: BTreeSet<_> =
        in_code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    let mut explorer = Explorer::default();
    explorer.visit(&[]);
    let all: BTreeSet<_> = explorer.seen.into_iter().flatten().copied().collect();
    assert!(all.contains("wait") && all.contains("LogNormal"), "the search stopped short: {all:?}");
    let missing: Vec<_> = all.difference(&named).collect();
    assert!(missing.is_empty(), "docs/scenes.md does not name {missing:?}");
}

/// Tries every field and keyword in every place.
#[derive(Default)]
struct Explorer {
    root: Node,
    /// The fields of each struct, and the keywords of each enum.
    seen: BTreeSet<&'static [&'static str]>,
}

impl Explorer {
    fn probe(&self, trail: &[usize]) -> Probe<'_, SceneFile> {
        Probe::new(&self.root, trail)
    }

    fn node(&mut self, trail: &[usize]) -> &mut Node {
        self.root.at_mut(trail).unwrap()
    }

    fn visit(&mut self, trail: &[usize]) {
        let before = self.node(trail).clone();
        let seeds = match self.probe(trail).form() {
            Some(Form::Enum(keywords)) if self.seen.insert(keywords) => {
                keywords.iter().map(|keyword| Node::leaf(Kind::Word, keyword)).collect()
            }
            Some(Form::List) => vec![Node::list([Node::default()])],
            Some(Form::Map) => vec![Node::group(Kind::Curly, "", [Node::default().keyed("key")])],
            Some(Form::Struct(_) | Form::Tuple(_)) => vec![Node::default()],
            _ => Vec::new(),
        };
        for seed in seeds {
            let value = self.probe(trail).complete(seed, &mut Form::template);
            self.node(trail).assign(value);
            let fields = self.probe(trail).fields();
            if !fields.is_empty() && !self.seen.insert(fields) {
                continue;
            }
            fields.iter().for_each(|field| _ = self.node(trail).entry(field));
            for index in 0..self.node(trail).items.len() {
                self.visit(&[trail, &[index]].concat());
            }
        }
        *self.node(trail) = before;
    }
}
