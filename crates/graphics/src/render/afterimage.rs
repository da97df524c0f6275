//! What the colour modes remember from one picture to the next: a byte for each sample in view.

use std::sync::Arc;

use lifescope_core::grid::Picture;
use lifescope_core::presentation::Colouring;

/// A trail starts at a strength of 255, and loses this much in each generation.
const TRAIL_DECAY: u8 = 6;

pub struct Afterimage {
    colouring: Colouring,
    generation: u64,
    cells: Arc<Picture>,
    /// For each sample of the cells, this holds the age from 1, the strength of the trail, or the density before.
    pub memory: Arc<Picture>,
}

impl Afterimage {
    /// Returns the afterimage that follows `last` when `cells` are shown. The flat colouring remembers nothing.
    pub fn after(last: Option<Self>, colouring: Colouring, generation: u64, cells: &Arc<Picture>) -> Option<Self> {
        let remember: fn(Sample) -> u8 = match colouring {
            Colouring::Flat => return None,
            Colouring::Age => Sample::age,
            Colouring::Trails => Sample::trail,
            Colouring::Changes => Sample::earlier_density,
        };
        let frame = cells.frame;
        let first_seen = |&now: &u8| remember(Sample { now, before: now, remembered: 0, elapsed: 1 });
        let mut memory = Vec::from_iter(cells.densities.iter().map(first_seen));
        let continues = |last: &Self| {
            last.colouring == colouring && last.generation <= generation && last.cells.frame.level == frame.level
        };
        if let Some(last) = last.filter(continues)
            && let Some(shared) = frame.samples.intersection(last.cells.frame.samples)
        {
            let elapsed = (generation - last.generation).min(255) as u8;
            for y in shared.top..shared.bottom {
                let new = frame.indices(y, shared.left..shared.right);
                let old = last.cells.frame.indices(y, shared.left..shared.right);
                let past = last.cells.densities[old.clone()].iter().zip(&last.memory.densities[old]);
                for (index, (&before, &remembered)) in new.zip(past) {
                    let now = cells.densities[index];
                    memory[index] = remember(Sample { now, before, remembered, elapsed });
                }
            }
        }
        let memory = Arc::new(Picture { frame, densities: memory });
        Some(Self { colouring, generation, cells: cells.clone(), memory })
    }
}

/// One sample is compared between two pictures. Each method gives what one colouring remembers of it.
#[derive(Clone, Copy)]
struct Sample {
    /// The sample has this density in the new picture.
    now: u8,
    /// The sample had this density in the last picture.
    before: u8,
    /// The last afterimage held this byte for the sample.
    remembered: u8,
    /// This many generations lie between the two pictures.
    elapsed: u8,
}

impl Sample {
    fn age(self) -> u8 {
        if self.now == 0 {
            0
        } else if self.remembered == 0 {
            1
        } else {
            self.remembered.saturating_add(self.elapsed)
        }
    }

    fn trail(self) -> u8 {
        let faded = self.elapsed.saturating_mul(TRAIL_DECAY);
        if self.now == 0 { self.remembered.saturating_sub(faded) } else { 255 }
    }

    fn earlier_density(self) -> u8 {
        if self.elapsed == 0 { self.remembered } else { self.before }
    }
}

#[cfg(test)]
mod tests {
    use lifescope_core::grid::{Frame, Rect};

    use super::*;

    #[test]
    fn an_afterimage_follows_cells_through_time_and_a_pan() {
        for (colouring, expected) in [
            (Colouring::Age, [4, 0, 1, 1]),
            (Colouring::Trails, [255, 243, 255, 255]),
            (Colouring::Changes, [255, 255, 0, 255]),
        ] {
            let shown = [
                (0, 0, [0, 255, 0, 0]),
                (1, 0, [0, 255, 255, 0]),
                (3, 1, [255, 0, 255, 255]),
                (3, 1, [255, 0, 255, 255]),
            ];
            let last = shown.into_iter().fold(None, |last, (generation, left, densities)| {
                let frame = Frame { level: 0, samples: Rect::new(left, 0, 4, 1) };
                Afterimage::after(
                    last,
                    colouring,
                    generation,
                    &Arc::new(Picture { frame, densities: densities.into() }),
                )
            });
            assert_eq!(last.unwrap().memory.densities, expected, "{colouring:?}");
        }
    }
}
