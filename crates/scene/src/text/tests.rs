use throng_document::{print, probe, recover};
use throng_testing::fuzz;
use throng_testing::sample::{PARTY, Party, Room, Seat};

use super::*;

fn load(text: &SceneText, variant: Option<&str>, sets: &[&str]) -> Result<Party, String> {
    let options = LoadOptions {
        variant: variant.map(Into::into),
        sets: sets.iter().map(ToString::to_string).collect(),
        seed: None,
    };
    let (mut root, mut errors) = text.syntax_tree(&options);
    let recovered = recover(&mut root);
    errors.extend(recovered.diagnostics);
    recovered.value.filter(|_| errors.is_empty()).ok_or(SceneError(errors).to_string())
}

fn party(variant: Option<&str>, sets: &[&str]) -> Result<Party, String> {
    load(&SceneText::new(Origin::Memory, PARTY).unwrap(), variant, sets)
}

#[test]
fn a_newer_format_is_refused_before_its_fields_are() {
    let error = SceneText::new(Origin::Memory, "(version: 2, wings: 3)").unwrap_err();
    assert_eq!(error.0.len(), 1);
    assert!(error.to_string().contains("format version 2"));
}

#[test]
fn settings_pick_by_name_index_or_star_and_create_fields() {
    let sets = [
        "guests.Dr. Bo.seat.1=7",
        "guests.0.seat=Table(top)",
        "title=Late supper",
        "limit=3",
        "notes.a=-1",
    ];
    let changed = party(None, &sets).unwrap();
    assert_eq!(changed.guests[0].seat, Seat::Table("top".into()));
    assert_eq!(changed.guests[1].seat, Seat::Point(1.0, 7.0));
    assert_eq!(
        (changed.title.as_str(), changed.limit, changed.notes["a"]),
        ("Late supper", Some(3.0), -1)
    );
    let all = party(None, &["guests.*.seat=anywhere"]).unwrap();
    assert!(all.guests.iter().all(|guest| guest.seat == Seat::Anywhere));
}

#[test]
fn a_wrong_setting_is_named_in_its_error() {
    let error =
        party(None, &["guests.anne.seat=Anywhere", "room.widht=2", "seed", "seed=-1"]).unwrap_err();
    for part in [
        "did you mean `ann`?",
        "--set room.widht:1:1",
        "did you mean `width`?",
        "PATH=VALUE",
        "--set seed:",
    ] {
        assert!(error.contains(part), "{error}");
    }
}

#[test]
fn a_variant_merges_its_fields_and_settings_come_last() {
    let wide = party(Some("wide"), &["guests.ann.seat.length=5"]).unwrap();
    assert_eq!(wide.room, Room { width: 9.0, depth: 3.0 });
    assert_eq!(wide.guests[0].seat, Seat::Bench { length: 5.0 });
    assert!(party(Some("wid"), &[]).unwrap_err().contains("did you mean `Wide`?"));
}

#[test]
fn a_scene_builds_on_another_whose_files_stay_where_they_are() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    std::fs::create_dir(path("old")).unwrap();
    std::fs::write(path("old/base.ron"), PARTY.replace("Anywhere", "File(\"seat.wkt\")")).unwrap();
    let heir = r#"(base: "old/base.ron", room: (depth: 8), guests: [(name: "cy", seat: Anywhere), (name: "DR. BO", seat: Anywhere)])"#;
    std::fs::write(path("heir.ron"), heir).unwrap();
    let text = SceneText::open(path("heir.ron")).unwrap();
    let party = load(&text, None, &[]).unwrap();
    assert_eq!(party.room, Room { width: 4.0, depth: 8.0 });
    let seats: Vec<_> = party.guests.into_iter().map(|guest| guest.seat).collect();
    assert_eq!(seats[1..], [Seat::Anywhere, Seat::Anywhere]);
    assert_eq!(text.files(), ["old/base.ron", "heir.ron", "old/seat.wkt"].map(path));

    std::fs::write(path("old/base.ron"), "(base: \"../heir.ron\")").unwrap();
    let error = SceneText::open(path("heir.ron")).unwrap_err().to_string();
    assert!(error.contains("base.ron:1:8: base: `../heir.ron` builds on itself"), "{error}");
}

#[test]
fn a_tidy_text_is_printed_as_it_was_written() {
    let text = "// Head.\n(\n    title: \"a \\\"b\\\"\", // Beside.\n\n    /* Above. */\n    guests: [\n        (name: \"a\", seat: Anywhere),\n        (name: \"b\", seat: Point(1, 2.50)),\n        // Last.\n    ],\n)\n// Foot.\n";
    assert_eq!(print(&SceneText::new(Origin::Memory, text).unwrap().own), text);
}

#[test]
fn the_form_fields_and_defaults_of_any_value_can_be_asked_for_though_others_are_wrong() {
    let text = PARTY.replace("\"Supper\"", "5").replace("width: 4, ", "");
    let root = SceneText::new(Origin::Memory, &text).unwrap().merged();
    let probe =
        |path: &str| probe::Probe::<Party>::new(&root, &root.trail_through(path.split('.')));
    assert_eq!(probe("guests.1.seat.1").form(), Some(probe::Form::Number));
    assert_eq!(probe("room").fields(), ["width", "depth"]);
    assert_eq!(probe("room").default_of("width"), Some(Node::number(0.0)));
    let filled = |path, seed| print(&probe(path).complete(seed, &mut probe::Form::template));
    assert_eq!(
        filled("guests.0.seat", Node::leaf(Kind::Word, "Bench")),
        "Bench(\n    length: 1,\n)\n"
    );
    assert!(filled("guests.0", Node::default()).contains("seat: Anywhere"));
}

#[test]
fn a_mangled_text_is_refused_or_keeps_its_meaning_and_comments_when_printed() {
    let words = [
        "(", ")", "[", "]", "{", "}", ",", ":", "\"", "\\", "r#\"", "\n", "\n\n", "/* é */",
        "// é\n", "/*", "#![", "None", "Some(", "-1", "1e999", "name", "base", "set", "*", "字",
    ];
    let mut printed = 0;
    for text in fuzz::mangled(PARTY, &words, 20_000) {
        let Ok(read) = SceneText::new(Origin::Memory, &text) else {
            continue;
        };
        let Ok(party) = load(&read, Some("wide"), &[]) else {
            continue;
        };
        let tidy = print(&read.own);
        let again = SceneText::new(Origin::Memory, &tidy).unwrap();
        assert_eq!(load(&again, Some("wide"), &[]), Ok(party), "{text}");
        assert_eq!(tidy.matches('é').count(), text.matches('é').count(), "{text}");
        printed += 1;
    }
    assert!(printed > 200, "only {printed} were valid");
}
