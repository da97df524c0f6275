use super::lookup::Lookup;
use super::masks::TransitionMasks;
use super::{RuleLine, matching, transitions};

/// Tree and masks share only the parser, so each checks the other.
#[test]
fn masks_decide_as_the_tree_does() {
    for (seed, (neighbourhood, neighbours, symmetry)) in (0..24).zip(
        [
            ("Moore", 8, "permute"),
            ("Moore", 8, "rotate8reflect"),
            ("vonNeumann", 4, "permute"),
            ("hexagonal", 6, "rotate3"),
            ("hexagonal", 6, "permute"),
            ("oneDimensional", 2, "reflect"),
        ]
        .into_iter()
        .cycle(),
    ) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text =
            format!("n_states:4\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\nvar twice={{3,1,2}}\n");
        for place in 0..neighbours {
            text += &format!("var v{place}={{{}}}\n", random.choice(["0,1,2,3", "3,2,1,0", "0,1,2", "1,3"]).unwrap());
        }
        for _ in 0..6 {
            let mut fields = Vec::from_iter((0..neighbours).map(|place| format!("v{place}")));
            fields[random.usize(..neighbours)] = "twice".into();
            fields[random.usize(1..neighbours)] = "twice".into();
            text +=
                &format!("{},{},{}\n", random.u8(..4), fields.join(","), random.choice(["twice", "0", "2"]).unwrap());
        }
        let table = transitions::parse(&Vec::from_iter(text.lines().map(|text| RuleLine { number: 1, text }))).unwrap();
        let tree = Lookup::of_tree(4, table.inputs(), matching::tree_entries(&table, usize::MAX).unwrap()).unwrap();
        let masks = Lookup::of_masks(4, table.inputs(), TransitionMasks::new(&table)).unwrap();
        for _ in 0..3000 {
            let square: [u8; 9] = std::array::from_fn(|_| random.u8(..4));
            let state_at = |dx: i64, dy: i64| square[(3 * dy + dx + 4) as usize];
            assert_eq!(masks.next_state(state_at), tree.next_state(state_at), "{square:?} under {text}");
        }
    }
}
