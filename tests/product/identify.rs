//! `lifescope identify`.

use serde_json::json;

use super::*;

fn assert_has(arguments: &str, input: &str, expected: Value) {
    let found = super::json(&mut lifescope(&format!("identify {arguments}")), input);
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(found.get(key), Some(value), "{key} of {arguments}");
    }
}

#[test]
fn an_oscillator_has_its_heat_its_volatility_and_the_periods_of_its_cells() {
    let heat = json!({"min": 8, "max": 54, "mean": 22.4});
    assert_has(
        "--preset pentadecathlon",
        "",
        json!({"period": 15, "mod": 15, "heat": heat, "apgcode": "xp15_4r4z4r4"}),
    );
    assert_has("--preset pulsar", "", json!({"rotor": 64, "stator": 24, "box": {"width": 15, "height": 15}}));
    let periods = json!([{"period": 1, "cells": 1}, {"period": 2, "cells": 4}]);
    assert_has("-", "3o!", json!({"name": "blinker", "mod": 1, "volatility": 0.8, "cell_periods": periods}));
    // A blinker beside a pulsar has no cell with the period of the whole.
    let pair =
        "2b3o3b3o10b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!";
    assert_has("-", pair, json!({"period": 6, "strict_volatility": 0.0}));
}

#[test]
fn a_glider_has_its_range_of_rules_and_flies_at_both_ends() {
    let [least, most] = ["B3aijn/S2ae3jnr", "B2ikn34-r5-n678/S0234-k5678"];
    for rule in ["Life", "LifeHistory", least, most] {
        let expected = json!({"speed": "c/4", "mod": 2, "apgcode": "xq4_153", "volatility": null});
        assert_has(&format!("--preset glider --rule {rule}"), "", expected);
    }
    assert_has("--preset glider", "", json!({"name": "glider", "min_rule": least, "max_rule": most}));
}

#[test]
fn hexagons_are_turned_by_sixths() {
    for cells in ["o$bo!", "2o!", "o$o!"] {
        assert_has("- --rule B2/SH", cells, json!({"period": 2, "mod": 2, "apgcode": "xp2_3"}));
    }
}

#[test]
fn what_would_fill_the_plane_is_not_followed_there() {
    let held_back = "#CXRLE Pos=-2,1\nx = 5, y = 2, rule = B2/S:P5,5\nb3o$obobo!";
    assert_has("-", held_back, json!({"period": 4, "apgcode": null}));
    let found = super::json(&mut lifescope("identify --preset rule-30"), "");
    assert!(found["kind"].is_null() && found["looked_to"].as_u64().unwrap() < 30_000, "{found}");
}

#[test]
fn what_does_not_repeat_as_a_whole_has_no_figures() {
    assert_has("--preset gosper-glider-gun", "", json!({"kind": "gun", "period": 30, "heat": null, "min_rule": null}));
    assert_has("--preset acorn -g 100", "", json!({"kind": null, "period": null}));
    assert_has("-", "x = 0, y = 0\n!", json!({"kind": "died", "apgcode": null}));
}
