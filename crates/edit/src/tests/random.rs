use proptest::prelude::*;
use proptest::sample::Index;
use throng_document::{Node, print, recover};
use throng_scene::file::SceneFile;
use throng_scene::names::Names;

use super::*;

type At = (f64, f64);

#[derive(Clone, Debug)]
enum Act {
    Tool(Index),
    Select,
    Stroke(At, At),
    Click(At),
    Floor(usize),
    Delete,
    Duplicate,
    Nudge(At),
    ToggleCorner(At),
    Cancel,
    Undo,
    Redo,
    AddField(Index),
    Rename(String),
}

fn acts() -> impl Strategy<Value = Vec<Act>> {
    let coordinate = || prop_oneof![-1.0..17.0, (0..17).prop_map(f64::from)];
    let at = || (coordinate(), coordinate().prop_map(|y| y / 2.0));
    let act = prop_oneof![
        4 => any::<Index>().prop_map(Act::Tool),
        3 => Just(Act::Select),
        10 => (at(), at()).prop_map(|(from, to)| Act::Stroke(from, to)),
        5 => at().prop_map(Act::Click),
        1 => (0..3_usize).prop_map(Act::Floor),
        2 => prop_oneof![Just(Act::Delete), Just(Act::Duplicate), at().prop_map(Act::Nudge)],
        1 => at().prop_map(Act::ToggleCorner),
        2 => prop_oneof![Just(Act::Cancel), Just(Act::Undo), Just(Act::Redo)],
        2 => any::<Index>().prop_map(Act::AddField),
        1 => "(?s).{0,6}".prop_map(Act::Rename),
    ];
    prop::collection::vec(act, 0..40)
}

fn perform(state: &mut EditorState, act: &Act) {
    state.figures();
    let thing = state.selection.first().cloned().unwrap_or_default();
    match act {
        Act::Tool(index) => state.take_up(Some(index.get(TOOLS))),
        Act::Select => state.take_up(None),
        &Act::Stroke(from, to) => state.stroke(from, to),
        &Act::Click(at) => state.click(at),
        &Act::Floor(floor) => state.floor = floor,
        Act::Delete => state.delete(),
        Act::Duplicate => state.duplicate(DVec2::ONE),
        &Act::Nudge(offset) => state.nudge(offset.into()),
        &Act::ToggleCorner(at) => state.toggle_corner(pointer(at)),
        Act::Cancel => state.cancel(),
        Act::Undo => state.travel(Document::undo),
        Act::Redo => state.travel(Document::redo),
        Act::AddField(index) => state.document.edit(|root| {
            let fields = Probe::new(root, &thing).fields().iter();
            let absent: Vec<_> =
                fields.filter(|field| root.at(&thing).unwrap().field(field).is_none()).collect();
            if !absent.is_empty() {
                ValueContext { centre: DVec2::ONE, names: &Names::default() }.add_field(
                    root,
                    &thing,
                    absent[index.index(absent.len())],
                );
            }
        }),
        Act::Rename(name) => state.document.edit(|root| {
            if let Some(field) = root.at(&thing).unwrap().position("name") {
                things::rename(root, &[&thing[..], &[field]].concat(), name);
            }
        }),
    }
}

fn decoded(mut root: Node) -> SceneFile {
    root.take("base");
    let recovered = recover(&mut root);
    assert!(recovered.diagnostics.is_empty(), "{}", recovered.diagnostics[0].plain());
    recovered.value.unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: throng_testing::fuzz::rounds(200) as u32,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_edits_undone_give_the_original_text_and_redone_give_the_edited(acts in acts()) {
        let mut state = state_of(STARTER);
        acts.iter().for_each(|act| perform(&mut state, act));
        let (edited, mut steps) = (state.text(), 0);
        while state.document.can_undo() {
            state.document.undo();
            steps += 1;
        }
        prop_assert_eq!(state.text(), STARTER);
        (0..steps).for_each(|_| state.document.redo());
        prop_assert_eq!(state.text(), edited);
    }

    #[test]
    fn any_edited_scene_saved_and_loaded_is_the_same(acts in acts(), inherits: bool) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.ron");
        std::fs::write(folder.path().join("base.ron"), STARTER).unwrap();
        std::fs::write(&path, if inherits { "(base: \"base.ron\")" } else { STARTER }).unwrap();
        let mut state = EditorState::new(Document::new(SceneText::open(&path).unwrap()));
        acts.iter().for_each(|act| perform(&mut state, act));
        state.document.save(&path).unwrap();

        let loaded = SceneText::open(&path).unwrap();
        prop_assert_eq!(decoded(loaded.merged()), decoded(state.document.root().clone()));
        prop_assert_eq!(print(&loaded.own), state.text());
        prop_assert!(inherits || loaded.own == *state.document.root());
        // Whatever is drawn, checking it gives an answer.
        Review::of(Ok(loaded));
    }
}
