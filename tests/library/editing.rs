//! Changing a simulator, and taking changes back.

use lifescope::{Edges, PasteMode, Point, Rect, Result, Source, Topology, Turn};
use lifescope_testing::{GLIDER, cells_at};

use crate::load;

#[test]
fn changes_and_steps_are_undone_once_a_history_is_kept() -> Result<()> {
    let mut glider = load(&Source::bytes(GLIDER));
    assert!(glider.undo().unwrap_err().to_string().contains("keep_history"));
    glider.step(4)?;
    glider.keep_history()?;
    glider.step(40)?;
    glider.set_topology(Topology::new(20, 20, Edges::Dead)?)?;
    assert_eq!(glider.census()?.population, 0);
    assert!(glider.undo()? && glider.topology() == Topology::OPEN);
    glider.go_to(8)?;
    assert_eq!(glider.read(Rect::EVERYTHING)?, cells_at(GLIDER, 2, 2));
    assert!(glider.go_to(3).is_err() && glider.go_to(45).is_err());
    assert!(glider.undo()? && !glider.undo()? && glider.generation() == 4);
    assert!(glider.redo()? && glider.span().can_redo);
    Ok(())
}

#[test]
fn a_part_is_copied_turned_and_pasted_into_a_duplicate() -> Result<()> {
    let mut original = load(&Source::bytes(GLIDER));
    let mut duplicate = original.duplicate()?;
    let turned = original.copy(Rect::EVERYTHING)?.turned(Turn::Clockwise)?;
    duplicate.paste(&turned, Point::new(0, 0), PasteMode::Copy)?;
    assert_eq!(duplicate.read(Rect::EVERYTHING)?, cells_at("o$obo$2o!", 0, 0));
    assert_eq!(original.read(Rect::EVERYTHING)?, cells_at(GLIDER, 0, 0));
    Ok(())
}

#[test]
fn a_name_comments_and_a_generation_are_set_and_saved() -> Result<()> {
    let mut glider = load(&Source::bytes(GLIDER));
    glider.set_name(Some("Scout"))?;
    glider.set_author(Some("Nobody"))?;
    glider.set_comments("One\nTwo")?;
    glider.set_generation(1000)?;
    glider.step(4)?;
    assert!(glider.set_name(Some("Two\nlines")).is_err());

    let mut again = load(&Source::bytes(glider.to_bytes("rle")?));
    assert_eq!((again.name(), again.author(), again.generation()), (Some("Scout"), Some("Nobody"), 1004));
    assert_eq!(again.comments(), ["One", "Two"]);
    assert_eq!(again.read(Rect::EVERYTHING)?, cells_at(GLIDER, 1, 1));
    Ok(())
}
