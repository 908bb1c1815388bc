use super::*;

fn breach(text: &str) -> Option<String> {
    let lookup = |reference: &Reference| match reference.to_string().as_str() {
        "last_out" => Some(30.0),
        "'0.8m':last_out" => Some(60.0),
        "exits.north-east.count" => Some(7.0),
        "exits.'main door'.count" => Some(5.0),
        _ => None,
    };
    text.parse::<Claim>().unwrap().breach(&lookup)
}

#[test]
fn arithmetic_keeps_its_usual_order() {
    for claim in [
        "last_out == 2 + 4 * 7",
        "last_out = 40-6 - 4",
        "last_out / 3 / 2 == (1 + 4) * 1e-1 * 10",
        "abs(10 - last_out) == -(-20)",
        "min(last_out, 50, 40) == max(1, 30)",
    ] {
        assert_eq!(breach(claim), None, "{claim}");
    }
}

#[test]
fn names_may_hold_hyphens_spaces_and_a_variant() {
    let claim = "exits.north-east.count - exits.'main door'.count == 0.8m:last_out / last_out";
    assert_eq!(breach(claim), None);
}

#[test]
fn a_breach_gives_the_value_and_the_bound() {
    assert_eq!(breach("26 <= last_out <= 34 and last_out != 1"), None);
    assert_eq!(breach("26 <= last_out <= 29.5").unwrap(), "30 is more than 29.5");
    assert_eq!(breach("last_out > 1 and last_out < 30").unwrap(), "30 is not less than 30");
    assert_eq!(breach("last_out >= 30.0001").unwrap(), "30 is less than 30.0001");
}

#[test]
fn nothing_holds_for_a_figure_without_a_value() {
    for claim in ["flow != 1", "min(flow, 1) < 2", "(last_out - 30) / 0 != 1"] {
        assert!(breach(claim).is_some(), "{claim}");
    }
}

#[test]
fn a_malformed_claim_is_refused_with_its_place() {
    for (text, cause) in [
        ("last_out", "expected a comparison such as `<` at the end"),
        ("last_out < 1,5", "at `,5`"),
        ("last_out < 30s", "at `s`"),
        ("(last_out < 3", "expected `)` at `< 3`"),
        ("exits.'a < 3", "not closed"),
        ("last_out < 1e999", "not a finite number"),
        ("1 < 2", "names no figure"),
        (&"(".repeat(900), "nest"),
        (&"1+".repeat(900), "at most"),
    ] {
        let error = text.parse::<Claim>().unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn brief_numbers_keep_four_digits() {
    let written = [0.0, 1.23456, 0.00123456, 120.0, 32467861.4, -2.5].map(brief);
    assert_eq!(written, ["0", "1.235", "0.001235", "120", "32467861", "-2.5"]);
}

#[test]
fn no_mangled_claim_panics() {
    let sample = "1.5 <= abs(a.'b c'.d - wide:e) / max(2, -f) < 3e2 and g == 0";
    let words = ["(", ")", "'", "-", "é", "1e999", ":", ".", "and ", "≤"];
    let claims = throng_testing::fuzz::mangled(sample, &words, 2000)
        .filter_map(|text| text.parse::<Claim>().ok());
    assert!(claims.filter_map(|claim| claim.breach(&|_| Some(0.0))).count() > 20);
}
