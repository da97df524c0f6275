//! `census` and `sweep`, as a script would use them.

use serde_json::json;

use super::*;

/// A bi-block, a blinker, a glider and an R-pentomino, far apart.
const ASH: &str = "#CXRLE Pos=0,0\nx = 43, y = 43\n2ob2o35b3o$2ob2o39$bo39b2o$2bo37b2o$3o38bo!";

fn counts(result: &Value) -> Vec<(&str, u64)> {
    let objects = result["objects"].as_array().unwrap().iter();
    objects.map(|object| (object["apgcode"].as_str().unwrap(), object["count"].as_u64().unwrap())).collect()
}

#[test]
fn a_census_names_and_places_each_kind_and_counts_the_unsettled_apart() {
    let result = json(&mut lifescope("census -"), ASH);
    assert_eq!(counts(&result), [("xs4_33", 2), ("xp2_7", 1), ("xq4_153", 1)]);
    assert_eq!(result["objects"][2]["name"], "glider");
    assert_eq!(result["objects"][2]["position"], json!({"x": 0, "y": 40}));
    assert_eq!(result["unsettled"]["cells"], 5);

    let csv = String::from_utf8(with_input(&mut lifescope("census - --csv -"), ASH).stdout).unwrap();
    let lines = Vec::from_iter(csv.lines());
    assert_eq!(lines[..3], ["apgcode,name,count,x,y", "xs4_33,block,2,0,0", "xp2_7,blinker,1,40,0"]);
    assert!(lines[4].starts_with(",unsettled cells,5,"), "{csv}");
    assert!(complaint(&mut lifescope("census - --rule /2/3"), ASH).contains("two states"));
}

#[test]
fn a_seed_is_a_source_whose_census_is_that_of_its_search() {
    let census = json(&mut lifescope("census --search-seed lifescope_0 --until-stable"), "");
    assert_eq!(census["generation"], 346);
    assert_eq!(counts(&census), [("xp2_7", 13), ("xs4_33", 2), ("xq4_153", 1), ("xs5_253", 1)]);
    let search = json(&mut lifescope("search --root lifescope_ --soups 1"), "");
    assert_eq!(counts(&search), counts(&census));
    assert_eq!(search["longest_lived"], json!([{"seed": "lifescope_0", "lifespan": 346}]));
}

#[test]
fn a_pulsar_that_is_still_taking_shape_when_the_population_repeats_is_counted() {
    let census = json(&mut lifescope("census --search-seed lifescope_1499 --until-stable"), "");
    assert!(census["objects"].as_array().unwrap().iter().any(|object| object["name"] == "pulsar"), "{census}");
    assert_eq!(census["unsettled"]["cells"], 0);
}

#[test]
fn a_sweep_gives_what_single_runs_give() {
    let sweep = "sweep --densities 0:0.5:0.25 --seeds 2 --size 32x32";
    let rows = &json(&mut lifescope(sweep), "")["rows"];
    let lifetimes = [0, 1].map(|seed| {
        let run = json(&mut lifescope(&format!("run --soup 0.5 --seed {seed} --size 32x32 --until-stable")), "");
        run["stable"]["since"].as_f64().unwrap()
    });
    assert_eq!(rows[2]["lifetime"]["mean"], (lifetimes[0] + lifetimes[1]) / 2.0);
    assert_eq!(rows[0]["final_density"]["max"], 0.0);
    let csv = with_input(&mut lifescope(&format!("{sweep} --csv -")), "").stdout;
    assert_eq!(String::from_utf8(csv).unwrap().lines().count(), 4);
    assert!(complaint(&mut lifescope("sweep --densities 0.9:0.1:0.1"), "").contains("rising order"));
}

#[test]
fn gospers_gun_is_a_gun_of_period_30() {
    let stable = &json(&mut lifescope("run --preset gosper-glider-gun --until-stable"), "")["stable"];
    assert_eq!((&stable["kind"], &stable["period"]), (&json!("gun"), &json!(30)));
}
