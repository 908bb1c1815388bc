use proptest::prelude::*;
use throng_testing::sample::{Guest, Party, Seat};

use super::*;

/// Reads any type by the rules of scenes. `name` is what errors call the text.
fn from_text<T: serde::de::DeserializeOwned>(name: &str, text: &str) -> Result<T, SceneError> {
    let mut errors = Vec::new();
    let value = match parse::parse(name, text, &mut errors) {
        Ok(mut root) => {
            let recovered = recover(&mut root);
            errors.extend(recovered.diagnostics);
            recovered.value
        }
        Err(error) => {
            errors.push(error);
            None
        }
    };
    value.filter(|_| errors.is_empty()).ok_or(SceneError(errors))
}

fn errors(text: &str) -> Vec<String> {
    let error = from_text::<Party>("p.ron", text).unwrap_err();
    error.to_string().lines().map(Into::into).collect()
}

#[test]
fn loose_spelling_reads_as_strict_ron_does() {
    let strict = r#"(limit: Some(2.0), open: true, seed: 1000, guests: [(name: "a", seat: Point(1.0, 0.5))])"#;
    let loose =
        r##"(LIMIT: 2, Open: TRUE, seed: 1e3, guests: [(name: r#"a"#, seat: point (1, .5,),)])"##;
    assert_eq!(from_text::<Party>("", loose).unwrap(), ron::from_str(strict).unwrap());
}

#[test]
fn every_error_is_reported_once_with_its_line() {
    let text = "(\ntitel: 5,\nroom: (width: \"wide\" depth: NaN),\nguests: [\n(name: \"a\", seat: Piont(1, 2, 5)),\n(seat: 3)],\nopen: true, open: false)";
    assert_eq!(
        errors(text),
        [
            "p.ron:3:20: a comma is missing after this",
            "p.ron:2:1: unknown field `titel`; did you mean `title`?",
            "p.ron:2:8: title: expected text in double quotes, found `5`",
            "p.ron:3:15: room.width: expected a finite number, found the text \"wide\"",
            "p.ron:3:29: room.depth: expected a finite number, found `NaN`",
            "p.ron:5:19: guests.a.seat: unknown keyword `Piont`; did you mean `Point`?",
            "p.ron:5:19: guests.a.seat: expected 2 values in `( )` after the keyword, found `Point(…)` with 3 values; write decimals with a point, as in 1.5",
            "p.ron:6:8: guests.1.seat: expected one of `Anywhere`, `Table`, `Point`, `Bench`, `File`, found `3`",
            "p.ron:6:1: guests.1: the field `name` is missing",
            "p.ron:7:19: open: this is given twice",
        ]
    );
}

#[test]
fn broken_syntax_names_its_cause() {
    for (text, cause) in [
        ("", "1:1: expected a value, but the text ends"),
        ("(guests: [\n)", "the bracket on line 1 is still open"),
        ("(title: “a”)", "straight double quotes"),
        ("(title: \"a)", "1:9: this text is never closed"),
        ("(title: \"C:\\plans\")", "write a backslash as"),
        ("() ()", "expected the end of the text"),
        (&"[".repeat(100_000), "nest more than 64 deep"),
    ] {
        assert!(errors(text)[0].contains(cause), "{:?}", errors(text));
    }
}

fn any_party() -> impl Strategy<Value = Party> {
    let number = || prop::num::f64::NORMAL | prop::num::f64::ZERO;
    let seat = prop_oneof![
        Just(Seat::Anywhere),
        any::<String>().prop_map(Seat::Table),
        (number(), number()).prop_map(|(x, y)| Seat::Point(x, y)),
        number().prop_map(|length| Seat::Bench { length }),
    ];
    let guests = prop::collection::vec(
        ("(?s).{0,9}", seat).prop_map(|(name, seat)| Guest { name, seat }),
        0..5,
    );
    let limit = prop::option::of(prop::num::f32::NORMAL);
    (any::<u64>(), limit, guests).prop_map(|(seed, limit, guests)| Party {
        seed,
        limit,
        guests,
        ..Party::default()
    })
}

proptest! {
    #![proptest_config(throng_testing::seeded(256))]

    #[test]
    fn printed_values_read_back_here_and_in_the_ron_crate(party in any_party()) {
        let text = print(&tree_of(&party).unwrap());
        prop_assert_eq!(&from_text::<Party>("", &text).unwrap(), &party);
        prop_assert_eq!(ron::from_str::<Party>(&format!("#![enable(implicit_some)]{text}")).unwrap(), party);
    }
}
