use lifescope_core::rule::*;
use lifescope_testing::{RULE_FAMILIES, intricate_table, random_rule, square_rule};

const CENTRE: Square = 1 << 4;
const LIFE_AS_MAP: &str = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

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
        (&["b2/s34h", "34/2H", "Hex Life"], "B2/S34H"),
        (&["B2/S013V"], "B2/S013V"),
        (&["B2o/S2m34H", "b2-mps2-op34h"], "B2o/S2m34H"),
        (&["LifeInvestigator", "B3/S23investigator", "StateInvestigator"], "LifeInvestigator"),
        (&["B2-a/S12", "b2cekin_s12", "12/2-a", "B2-a2-/S12", "B2-as12"], "B2-a/S12"),
        (&["B2a2/S", "B2a/S"], "B2a/S"),
        (&["B2-a2-c/S2-"], "B2-ac/S2"),
        (&["345/2/4", "B2/S345/4", "B2/S345/C4", "b2/s345/g4", "g4b2s345", "Star Wars"], "345/2/4"),
        (&["/2/3", "brians-brain"], "/2/3"),
        (&["12/2a/256"], "12/2a/256"),
        (&["345/2/4H"], "345/2/4H"),
        (&["23/3/2", "Conway", LIFE_AS_MAP, &format!("{LIFE_AS_MAP}==")], "B3/S23"),
        (&[&format!("{LIFE_AS_MAP}/7")], "23/3/7"),
        (&["MAPA/////", "MAPA////w=="], "MAPA////w"),
        (&["W30", "w30", "W030", " W 30 "], "W30"),
        (&["W0"], "B/S012345678"),
    ] {
        for text in texts {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), expected, "{text}");
        }
    }
    for named in NAMED_RULES.iter() {
        assert_eq!(named.name.parse::<Rule>().unwrap().named(), Some(named));
    }
}

#[test]
fn writing_then_reading_changes_no_rule() {
    for rule in (0..30 * RULE_FAMILIES).map(random_rule) {
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
}

#[test]
fn a_wolfram_rule_gives_birth_by_the_row_above_and_keeps_its_number() {
    for number in (2..=254).step_by(2) {
        let text = format!("W{number}");
        let rule = square_rule(&text.parse().unwrap());
        assert_eq!(rule.to_string(), text);
        for (state, square, generation) in cases(&rule) {
            let cells = bits(square, 9);
            let is_born = number >> (4 * cells[0] + 2 * cells[1] + cells[2]) & 1 == 1;
            assert_eq!(rule.next_state(state, square, generation), u8::from(state == 1 || is_born), "{text}");
        }
    }
}

#[test]
fn what_cannot_be_run_is_refused_by_name() {
    for (text, cause) in [
        ("", "not a notation"),
        ("23", "not a notation"),
        ("B3/B3", "not a notation"),
        ("é/ü", "not a notation"),
        ("SMOSMOSMOSMOS_Rule", "needs a rule file"),
        ("Bugs_Smooth", "needs a rule file"),
        ("B9/S23", "cannot have 9"),
        ("B2/S7H", "has 6 neighbours"),
        ("B2z/S", "only the letters aceikn"),
        ("B2a/S3H", "only the letters omp"),
        ("B2a/S3V", "no letters"),
        ("B2a-c/S", "minus"),
        ("23/3/257", "from 2 to 256"),
        ("23/03/3", "cannot have B0"),
        ("MAPARYX", "86, 22 or 6"),
        ("MAPAR*XAA", "'*'"),
        ("R501,C0,M1,S34..58,B34..45,NM", "from 1 to 500"),
        ("R251,C2,S1,B1,NL", "at most 250"),
        ("R51,C2,S1,B1,NG", "at most 50"),
        ("R5,C257,S1,B1", "from 0 to 256"),
        ("R1,C2,S9,B1", "from 0 to 8"),
        ("5,34,45,34", "five numbers"),
        ("W31", "must be even"),
        ("W255", "must be even"),
        ("W256", "from 0 to 254"),
        ("W99999999999999999999", "from 0 to 254"),
        ("W30/3", "followed only by"),
        ("B4/S345L", "triangular"),
        ("B3/S23|B36/S23", "alternating"),
        ("M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15", "Margolus"),
        ("2PCA4,0,2,4,3,8,10,9,14,1,6,5,7,12,11,13,15", "partitioned"),
        ("B1/S2HT", "tripod"),
        ("B03/S23Investigator", "cannot have B0"),
    ] {
        let error = text.parse::<Rule>().unwrap_err().to_string();
        assert!(error.contains(&format!("'{text}'")) && error.contains(cause), "{error}");
    }
}

#[test]
fn the_hexagonal_letters_are_lifeviewers() {
    // An octal digit is a row of the square, with the top row last.
    for (letter, squares) in [
        ("2o", &[0o3, 0o11, 0o42, 0o210, 0o440, 0o600][..]),
        ("2m", &[0o12, 0o41, 0o201, 0o240, 0o402, 0o410]),
        ("2p", &[0o50, 0o202, 0o401]),
        ("3o", &[0o13, 0o43, 0o211, 0o442, 0o610, 0o640]),
        ("3p", &[0o241, 0o412]),
        ("4o", &[0o53, 0o213, 0o443, 0o611, 0o642, 0o650]),
        ("4p", &[0o252, 0o451, 0o603]),
    ] {
        let rule = square_rule(&format!("B{letter}/SH").parse().unwrap());
        let births = (0..512).filter(|square| square & 0o124 == 0 && rule.next_state(0, *square, 0) == 1);
        assert_eq!(Vec::from_iter(births), squares, "{letter}");
    }
}

fn run(circuit: &Circuit, inputs: &[u8]) -> Vec<u8> {
    circuit.apply(inputs, |table, [a, b, c]| table >> (4 * a + 2 * b + c) & 1)
}

fn bits(value: usize, count: usize) -> Vec<u8> {
    (0..count).map(|bit| (value >> bit & 1) as u8).collect()
}

#[test]
fn circuits_equal_their_rules_on_all_512_neighbourhoods() {
    let fixed = ["B3/S23", "B/S", "B/S012345678", "B012345678/S012345678", "B8/S8", "B/SH", "B1c/S", "23/3/256"];
    for rule in fixed.map(|text| text.parse().unwrap()).into_iter().chain((0..RULE_FAMILIES).map(random_rule)) {
        let rule = square_rule(&rule);
        for basis in [Basis::TwoInput, Basis::Fused, Basis::ThreeInput] {
            let program = compile(&(&rule).into(), basis, Effort::Thorough);
            for (state, square, generation) in cases(&rule) {
                let planes = bits(state.into(), program.planes);
                assert_eq!(run(&program.is_alive, &planes), [u8::from(state == 1)]);
                let [top, middle, bottom] =
                    [0, 3, 6].map(|row| (square >> row & 7).count_ones() as u8).map(|sum| [sum & 1, sum >> 1]);
                let sums = |shared| LineSums { shared, outer: bottom, centre: (state == 1).into() }.wires().to_vec();
                let inputs = match program.inputs {
                    Inputs::Cells => vec![bits(square, 9)],
                    Inputs::LineSums => vec![sums([top, middle]), sums([middle, top])],
                };
                let expected = bits(rule.next_state(state, square, generation).into(), program.planes);
                for inputs in inputs {
                    let lives = run(
                        &program.next_state_circuits[generation as usize % program.next_state_circuits.len()],
                        &inputs,
                    );
                    let next = run(&program.ageing, &[planes.clone(), lives].concat());
                    assert_eq!(
                        next, expected,
                        "{rule} in {basis:?}: state {state}, {square:09b}, generation {generation}"
                    );
                }
            }
        }
    }
}

/// Every state, with every square that agrees with it, in an even and an odd generation.
fn cases(rule: &SquareRule) -> impl Iterator<Item = (u8, Square, u64)> {
    let all =
        (0..rule.states()).flat_map(|state| (0..1024).map(move |case| (state as u8, case % 512, case as u64 / 512)));
    all.filter(|&(state, square, _)| (state == 1) == (square & CENTRE != 0))
}

#[test]
fn only_an_intricate_table_goes_without_a_tree() {
    let has_masks = |rule: Rule| matches!(rule.as_table().unwrap().lookup.method(), LookupMethod::Masks(_));
    assert!(has_masks(intricate_table()) && !has_masks("WireWorld".parse().unwrap()));
}

#[test]
fn the_ageing_of_history_agrees_with_its_table_in_every_basis() {
    let history: Rule = "LifeHistory".parse().unwrap();
    for rule in [history.without_trails().unwrap(), history] {
        for basis in [Basis::TwoInput, Basis::Fused, Basis::ThreeInput] {
            let ageing = compile(&rule.as_circuits().unwrap(), basis, Effort::Quick).ageing;
            for (state, lives, wall_above) in (0..28u8).map(|case| (case / 4, case & 1, case >> 1 & 1)) {
                let inputs = [state & 1, state >> 1 & 1, state >> 2, lives, wall_above | u8::from(state == 6)];
                let bits = ageing.apply(&inputs, |table, [a, b, c]| table >> (4 * a + 2 * b + c) & 1);
                let cell = |x: i64, y: i64| match (x, y) {
                    (0, 0) => state,
                    (0, -1) => 6 * wall_above,
                    _ => lives * u8::from(y == 1),
                };
                assert_eq!(
                    bits[0] + 2 * bits[1] + 4 * bits[2],
                    rule.as_table().unwrap().lookup.next_state(cell),
                    "{rule}"
                );
            }
        }
    }
}
