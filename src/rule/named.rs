//! Rules that have a name.

pub(crate) struct NamedRule {
    pub name: &'static str,
    pub notation: &'static str,
    pub character: &'static str,
}

const fn named(name: &'static str, notation: &'static str, character: &'static str) -> NamedRule {
    NamedRule { name, notation, character }
}

pub(crate) const NAMED_RULES: &[NamedRule] = &[
    named("Life", "B3/S23", "Conway's original: chaos that settles into ash."),
    named("HighLife", "B36/S23", "Close to Life, with a small pattern that copies itself."),
    named("Day & Night", "B3678/S34678", "Live and dead regions behave alike."),
    named("Seeds", "B2/S", "Nothing survives, yet almost everything explodes."),
    named("Life without Death", "B3/S012345678", "Ink blots that put out ladders."),
    named("Maze", "B3/S12345", "Grows corridors."),
    named("Coral", "B3/S45678", "Slow, crusty growth."),
    named("Diamoeba", "B35678/S5678", "Large diamonds with restless borders."),
    named("Anneal", "B4678/S35678", "Blobs whose borders smooth out."),
    named("Morley", "B368/S245", "Rich in slow spaceships."),
    named("2x2", "B36/S125", "Patterns of 2×2 blocks stay made of blocks."),
    named("Replicator", "B1357/S1357", "Every pattern turns into copies of itself."),
];
