//! Rules that have a name.

use std::sync::LazyLock;

use super::{Rule, SquareRule};
use crate::text::names;

#[derive(Debug, PartialEq)]
pub struct NamedRule {
    pub name: &'static str,
    pub rule: Rule,
    /// The rule is listed under this heading.
    pub family: &'static str,
    /// A soup of this density shows the rule well.
    pub density: f64,
    pub character: &'static str,
}

/// An entry gives a rule's name, notation, density and character.
type Entry = (&'static str, &'static str, f64, &'static str);

const LIFE_LIKE: &[Entry] = &[
    ("Life", "B3/S23", 0.37, "Conway's original: chaos that settles into ash."),
    ("HighLife", "B36/S23", 0.37, "Close to Life, with a small pattern that copies itself."),
    ("Day & Night", "B3678/S34678", 0.5, "Live and dead regions behave alike."),
    ("Seeds", "B2/S", 0.01, "Nothing survives, yet almost everything explodes."),
    ("Life without Death", "B3/S012345678", 0.02, "Ink blots that put out ladders."),
    ("Maze", "B3/S12345", 0.03, "Grows corridors."),
    ("Coral", "B3/S45678", 0.28, "Slow, crusty growth."),
    ("Diamoeba", "B35678/S5678", 0.48, "Large diamonds with restless borders."),
    ("Anneal", "B4678/S35678", 0.5, "Blobs whose borders smooth out."),
    ("Morley", "B368/S245", 0.4, "Rich in slow spaceships."),
    ("2x2", "B36/S125", 0.35, "Patterns of 2×2 blocks stay made of blocks."),
    ("Replicator", "B1357/S1357", 0.0001, "Every pattern turns into copies of itself."),
    ("Walled Cities", "B45678/S2345", 0.2, "Seething towns inside still walls."),
    ("Coagulations", "B378/S235678", 0.05, "Spreading clots that leave stains."),
];

const OTHER_NEIGHBOURS: &[Entry] = &[
    ("tlife", "B3/S2-i34q", 0.37, "Life in which the T-tetromino flies."),
    ("Just Friends", "B2-a/S12", 0.15, "Two parents give birth only if they do not touch."),
    ("Hex Life", "B2/S34H", 0.3, "Six neighbours, and many small oscillators."),
    ("Snowflake", "B1/S0123456H", 0.00005, "Every lone cell grows a six-pointed crystal."),
    ("Diamonds", "B1/S01234V", 0.0001, "With four neighbours, a lone cell grows a lacy diamond."),
    ("Fredkin", "B13/S13V", 0.0001, "The parity of four neighbours, which copies any pattern."),
];

const GENERATIONS: &[Entry] = &[
    ("Brian's Brain", "/2/3", 0.1, "Every cell fires, rests and dies: almost all is spaceships."),
    ("Star Wars", "345/2/4", 0.3, "Fleets of ships among fortresses."),
    ("Frogs", "12/34/3", 0.4, "Small, hopping gliders."),
    ("Spirals", "2/234/5", 0.02, "Waves that curl around their ends."),
    ("Bloomerang", "234/34678/24", 0.3, "Soft kaleidoscopes with long wakes."),
    ("Fireworks", "2/13/21", 0.001, "Every spark bursts into rings."),
];

const LARGER_THAN_LIFE: &[Entry] = &[
    ("Bosco", "R5,C0,M1,S34..58,B34..45,NM", 0.5, "Kellie Evans's rule, in which round bugs roam."),
    ("Majority", "R4,C0,M1,S41..81,B41..81,NM", 0.5, "Every cell follows the vote of 81, and borders straighten."),
    ("Waffle", "R7,C0,M1,S100..200,B75..170,NM", 0.3, "Blobs grow into a lattice."),
    ("Globe", "R8,C0,M0,S163..223,B74..252,NM", 0.25, "Seething discs that spread."),
];

const TABLES: &[Entry] = &[
    ("WireWorld", "WireWorld", 0.0, "Brian Silverman's electrons, which run along the wires that you draw."),
    ("Langton's Ant", "Langtons-Ant", 0.0, "An ant turns at every cell and flips it, and at last builds a highway."),
];

pub static NAMED_RULES: LazyLock<Vec<NamedRule>> = LazyLock::new(|| {
    let families = [
        ("Life-like", LIFE_LIKE),
        ("Other neighbourhoods", OTHER_NEIGHBOURS),
        ("Generations", GENERATIONS),
        ("Larger than Life", LARGER_THAN_LIFE),
        ("Rule tables", TABLES),
    ];
    let mut named = Vec::new();
    for (family, entries) in families {
        for &(name, text, density, character) in entries {
            let rule = super::parse(text).expect("named rules are tested");
            named.push(NamedRule { name, rule, family, density, character });
        }
    }
    named
});

const NICKNAMES: [(&str, &str); 8] = [
    ("dayandnight", "Day & Night"),
    ("conway", "Life"),
    ("conwayslife", "Life"),
    ("move", "Morley"),
    ("lwod", "Life without Death"),
    ("brain", "Brian's Brain"),
    ("boscosrule", "Bosco"),
    ("bugs", "Bosco"),
];

/// Forum posts often use these names. They are understood, and not listed.
const FROM_POSTS: &[(&str, &str)] = &[
    ("22da", "B2/S2-mH"),
    ("Amoeba", "B357/S1358"),
    ("Arrow", "B3-jkn4a/S1e2-a3ijnry4n"),
    ("Billiard", "B36-e/S12345"),
    ("blockandglider", "B3/S234cw7c"),
    ("Butterfly", "B2i34e6i7c/S2-i36n"),
    ("CapLife", "B36c/S23"),
    ("CommonRepl", "B3/S23-ac4eiy6"),
    ("crawl", "B37e/S2-i34y8"),
    ("DLife", "B3-n/S23"),
    ("dolife", "B2-ak3acei4ceqz5y/S234ce5ceky78"),
    ("DryLife", "B37/S23"),
    ("EightLife", "B3/S238"),
    ("Flock", "B3/S12"),
    ("Gnarl", "B1/S1"),
    ("HeptaFish", "B3-e4i5i/S234e"),
    ("HoneyLife", "B38/S238"),
    ("Kgdm", "B3/S2-c3-en4ceitz"),
    ("LeapLife", "B2n3/S23-q"),
    ("LifeWithoutGliders", "B35n/S23"),
    ("Long Life", "B345/S5"),
    ("longlast", "B3/S234ce8"),
    ("lotsofdots", "B2ikn34e/S023-a4ce"),
    ("Mazectric", "B3/S1234"),
    ("move_rep", "B3-r4e5e6-n/S23cr457e"),
    ("MoveIt", "B368/S23cy45-j6n"),
    ("MovingStrings", "MAPARH+/wMT//8BEf7/AxP//wER/v8DE///AREAAAMTAAABEf7/AxP//wER/v8DE///AREAAAMTAAABEQAAAxMAAA"),
    ("notlife", "B3-q7c/S2-i3-q4q"),
    ("Pedestrian Life", "B38/S23"),
    ("pre-x-rule", "B2cei3ci4jnr5ikn/S12-ck4einqy5er6aei8"),
    ("Pseudo Life", "B357/S238"),
    ("replife", "B34jy6n/S2-i3"),
    ("Rhufo", "MAPARH//wMA//8AAP9/AAD//wAA//8AAP9/AAD//wAA//8AAP//AAB//wAA//8AAP//AAD//wAA//8AAH9/AAB//w"),
    ("Salad", "B2i34c/S2-i3"),
    ("sansdomino", "B2-a/S014"),
    ("testlife", "B36a/S23"),
    ("tosc", "B3/S234wz"),
    ("Train", "B34t6k8/S2-i35a7e"),
    ("x-rule", "MAPBSB64CCTqARFBImEADAGBSCTgICTSIAAADCFCSTAAAANAMEUBCKEBchCE00YAE3IACSFACCIQQDIIF4UIIAGSA"),
    ("x-rule-pre", "B2cei3ci4jnr5ikn/S12aen3c4einqy5er6aei8"),
];

pub(super) fn find(name: &str) -> Option<Rule> {
    if let Some(named) = names::find(name, &NAMED_RULES, |named| named.name, &NICKNAMES) {
        return Some(named.rule.clone());
    }
    let (_, notation) = names::find(name, FROM_POSTS, |(name, _)| name, &[])?;
    Some(super::parse(notation).expect("named rules are tested"))
}

/// Reads the rule with two states that comes before an ending such as `History`.
pub(super) fn plain_rule(text: &str) -> Option<SquareRule> {
    let plain = match find(text.trim()) {
        Some(rule) => rule.as_square()?.clone(),
        None => super::notation::parse(text).ok()?,
    };
    (plain.states() == 2).then_some(plain)
}

/// Returns the name of `plain` with such an ending.
pub(super) fn with_ending(plain: &SquareRule, ending: &str) -> String {
    if *plain == SquareRule::LIFE { format!("Life{ending}") } else { format!("{plain}{ending}") }
}

#[test]
fn every_name_from_posts_is_a_rule_of_its_own() {
    for (name, notation) in FROM_POSTS {
        assert_eq!(find(&name.to_uppercase()), Some(notation.parse().unwrap()), "{name}");
    }
}
