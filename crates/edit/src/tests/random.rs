use proptest::prelude::*;
use proptest::sample::Index;
use throng_document::{Node, mend, print};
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

fn perform(board: &mut Board, act: &Act) {
    board.figures();
    let thing = board.selection.first().cloned().unwrap_or_default();
    match act {
        Act::Tool(index) => board.take_up(Some(index.get(TOOLS))),
        Act::Select => board.take_up(None),
        &Act::Stroke(from, to) => board.stroke(from, to),
        &Act::Click(at) => board.click(at),
        &Act::Floor(floor) => board.floor = floor,
        Act::Delete => board.delete(),
        Act::Duplicate => board.duplicate(DVec2::ONE),
        &Act::Nudge(offset) => board.nudge(offset.into()),
        &Act::ToggleCorner(at) => board.toggle_corner(pointer(at)),
        Act::Cancel => board.cancel(),
        Act::Undo => board.travel(Document::undo),
        Act::Redo => board.travel(Document::redo),
        Act::AddField(index) => board.document.edit(|root| {
            let fields = Probe::new(root, &thing).fields().iter();
            let absent: Vec<_> =
                fields.filter(|field| root.at(&thing).unwrap().field(field).is_none()).collect();
            if !absent.is_empty() {
                Surroundings { centre: DVec2::ONE, names: &Names::default() }.add_field(
                    root,
                    &thing,
                    absent[index.index(absent.len())],
                );
            }
        }),
        Act::Rename(name) => board.document.edit(|root| {
            if let Some(field) = root.at(&thing).unwrap().position("name") {
                things::rename(root, &[&thing[..], &[field]].concat(), name);
            }
        }),
    }
}

fn decoded(mut root: Node) -> SceneFile {
    root.take("base");
    let mended = mend(&mut root);
    assert!(mended.complaints.is_empty(), "{}", mended.complaints[0].plain());
    mended.value.unwrap()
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
        let mut board = board_of(STARTER);
        acts.iter().for_each(|act| perform(&mut board, act));
        let (edited, mut steps) = (board.text(), 0);
        while board.document.can_undo() {
            board.document.undo();
            steps += 1;
        }
        prop_assert_eq!(board.text(), STARTER);
        (0..steps).for_each(|_| board.document.redo());
        prop_assert_eq!(board.text(), edited);
    }

    #[test]
    fn any_edited_scene_saved_and_loaded_is_the_same(acts in acts(), inherits: bool) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.ron");
        std::fs::write(folder.path().join("base.ron"), STARTER).unwrap();
        std::fs::write(&path, if inherits { "(base: \"base.ron\")" } else { STARTER }).unwrap();
        let mut board = Board::new(Document::new(SceneText::open(&path).unwrap()));
        acts.iter().for_each(|act| perform(&mut board, act));
        board.document.save(&path).unwrap();

        let loaded = SceneText::open(&path).unwrap();
        prop_assert_eq!(decoded(loaded.merged()), decoded(board.document.root().clone()));
        prop_assert_eq!(print(&loaded.own), board.text());
        prop_assert!(inherits || loaded.own == *board.document.root());
        // Whatever is drawn, checking it gives an answer.
        Review::of(Ok(loaded));
    }
}
