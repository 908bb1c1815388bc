//! Each of the forms in which FDS gives a quantity.

use super::*;

fn air_of(run: Run) -> Air {
    run.read().unwrap().air(HEAD, 5.0)
}

#[track_caller]
fn assert_near(found: f32, right: f32) {
    assert!((found / right - 1.0).abs() < 0.005, "{found}, not {right}");
}

#[test]
fn a_gas_is_the_same_by_volume_by_mass_and_by_density() {
    // At 100 °C a cubic metre holds 32.66 mol, so 1 % of carbon monoxide weighs 9.148 g.
    for (label, unit, value) in [
        ("CARBON MONOXIDE VOLUME FRACTION", "mol/mol", 0.01),
        ("CARBON MONOXIDE MASS FRACTION", "kg/kg", 0.0097),
        ("CARBON MONOXIDE DENSITY", "kg/m3", 0.009148),
        ("CO VOLUME FRACTION", "mol/mol", 0.01),
    ] {
        assert_near(air_of(Run::new().even([label, unit], value).even(HEAT, 100.0)).co, 1e4);
    }
    assert_near(air_of(Run::new().even(["OXYGEN MASS FRACTION", "kg/kg"], 0.232)).o2, 20.9);
}

#[test]
fn a_density_without_a_temperature_is_not_relied_on() {
    let run = Run::new()
        .even(["CARBON MONOXIDE DENSITY", "kg/m3"], 0.001164)
        .even(["OXYGEN DENSITY", "kg/m3"], 0.1);
    let output = run.read().unwrap();
    assert_near(output.air(HEAD, 5.0).co, 1000.0);
    assert_near(output.air(HEAD, 5.0).o2, 20.9);
    assert!(!output.knows(Criterion::ToxicGas, HEAD, 5.0));
    assert!(!output.knows(Criterion::Oxygen, HEAD, 5.0));
}

#[test]
fn cyanide_nitrogen_oxides_and_irritants_are_read_whole_or_cut_short() {
    for length in [30, 60] {
        let with = |run: Run, (gas, ppm): (&str, f32)| {
            let label = format!("{:.length$}", format!("{gas} VOLUME FRACTION"));
            run.even([&label, "mol/mol"], ppm / 1e6)
        };
        let gases =
            [("HYDROGEN CYANIDE", 200.0), ("NITRIC OXIDE", 30.0), ("NITROGEN DIOXIDE", 19.0)];
        let air = air_of(gases.into_iter().fold(Run::new(), with));
        assert_near(air.hcn, 200.0);
        assert_near(air.nox, 49.0);
        assert_near(air.irritants, 1140.0);
        // A hundredth of a lethal dose a minute of each.
        let irritants = [
            ("HYDROGEN CHLORIDE", 1140.0),
            ("HYDROGEN BROMIDE", 1140.0),
            ("HYDROGEN FLUORIDE", 870.0),
            ("SULFUR DIOXIDE", 120.0),
            ("ACROLEIN", 45.0),
            ("FORMALDEHYDE", 225.0),
        ];
        assert_near(air_of(irritants.into_iter().fold(Run::new(), with)).irritants, 6.0 * 1140.0);
    }
}

#[test]
fn smoke_may_have_any_name_and_its_species_add_up() {
    for (label, unit, value) in [
        ("HAZE EXTINCTION COEFFICIENT", "1/m", 2.0),
        ("BURNT CABLES EXTINCTION COEFFI", "1/m", 2.0),
        ("HAZE OPTICAL DENSITY", "1/m", 0.8686),
        ("HAZE VISIBILITY", "m", 1.5),
        ("WOOD SMOKE DENSITY", "kg/m3", 2.0 / 8700.0),
        ("SOOT MASS FRACTION", "kg/kg", 2.0 / 8700.0 / 1.2),
    ] {
        assert_near(air_of(Run::new().even([label, unit], value)).smoke, 2.0);
    }
    let mut run = Run::new().even(["HAZE DENSITY", "kg/m3"], 0.001).even(SMOKE, 1.0);
    assert_eq!(run.read().unwrap().air(HEAD, 5.0).smoke, 1.0);
    run.index += "SMOKF3D     1   4000.000\n a.s3d\n HAZE DENSITY\n rho\n kg/m3\n";
    assert_near(
        air_of(run.even(["SOOT OPTICAL DENSITY", "1/m"], std::f32::consts::LOG10_E)).smoke,
        5.0,
    );
}

#[test]
fn somebody_facing_a_flame_takes_most_of_its_intensity() {
    let flux =
        |intensity| air_of(Run::new().even(["INTEGRATED INTENSITY", "kW/m2"], intensity)).radiation;
    assert_near(flux(1.675), 0.419);
    assert_near(flux(11.675), 0.419 + 7.8);
}

#[test]
fn visibility_at_its_cap_is_clear_air_and_tells_no_more_than_the_cap() {
    let output = |first: f32, last: f32| {
        let value = move |time, _| if time > 0.0 { last } else { first };
        Run::new().with("SLCF 1", ["SOOT VISIBILITY", "m"], PLANE, value).read().unwrap()
    };
    for (first, last, smoke, is_known) in [
        (20.0, 20.0, [0.0, 0.0], [true, true]),
        (100.0, 60.0, [0.0, 0.05], [true, true]),
        (5.0, 2.0, [0.0, 1.5], [false, true]),
        (2.0, 2.0, [1.5, 1.5], [true, true]),
    ] {
        let output = output(first, last);
        assert_eq!([0.0, 10.0].map(|time| output.air(HEAD, time).smoke), smoke);
        assert_eq!([0.0, 10.0].map(|time| output.knows(Criterion::Sight, HEAD, time)), is_known);
    }
}
