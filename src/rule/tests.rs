use super::*;
use crate::testing::random_rule;

#[test]
fn every_spelling_reads_as_golly_reads_it() {
    for (texts, expected) in [
        (
            &["B3/S23", "b3s23", "S23/B3", "s23b3", "B3/23", "23/B3", "23/3", "B33/S32", " B3 / S23 ", "life"][..],
            "B3/S23",
        ),
        (&["3/23"], "B23/S3"),
        (&["B2/S", "/2", "B2", "Seeds"], "B2/S"),
        (&["S23"], "B/S23"),
        (&["/"], "B/S"),
        (&["Day & Night", "daynight", "day-and-night"], "B3678/S34678"),
    ] {
        for text in texts {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), expected, "{text}");
        }
    }
    for named in NAMED_RULES {
        assert_eq!(named.name.parse::<Rule>().unwrap().name(), Some(named.name));
    }
}

#[test]
fn what_cannot_be_run_is_refused_by_name() {
    for text in ["", "23", "B9/S23", "B3/B3", "B2/S34H", "345/2/4", "B2-a/S12", "WireWorld", "é/ü"] {
        assert!(text.parse::<Rule>().unwrap_err().to_string().contains(&format!("'{text}'")), "{text}");
    }
    assert!("B0/S8".parse::<Rule>().unwrap_err().to_string().contains("B0"));
}

#[test]
fn circuits_equal_their_rules_on_all_512_neighbourhoods() {
    let mut random = fastrand::Rng::with_seed(1);
    let fixed = ["B3/S23", "B/S", "B/S012345678", "B12345678/S012345678", "B8/S8"].map(|text| text.parse().unwrap());
    for rule in fixed.into_iter().chain((0..8).map(|_| random_rule(&mut random))) {
        for basis in [Basis::TwoInput, Basis::Fused, Basis::ThreeInput] {
            let circuit = Circuit::compile(&rule, basis);
            for square in 0..512u32 {
                let [top, middle, bottom] =
                    [0, 3, 6].map(|row| (square >> row & 7).count_ones() as u8).map(|sum| [sum & 1, sum >> 1]);
                let centre = (square >> 4 & 1) as u8;
                let expected = rule.lives(centre == 1, square.count_ones() - u32::from(centre));
                for shared in [[top, middle], [middle, top]] {
                    let inputs = Neighbourhood { shared, outer: bottom, centre }.wires();
                    let lives = circuit.apply(inputs, |table, [a, b, c]| table >> (4 * a + 2 * b + c) & 1);
                    assert_eq!(lives == 1, expected, "{rule} in {basis:?} on {square:09b}");
                }
            }
        }
    }
}
