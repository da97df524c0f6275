//! What the colour modes remember from one picture to the next: a byte for each sample in view.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Picture;

/// How much of a trail's 255 goes in each generation.
const TRAIL_DECAY: u8 = 6;

/// The numbers are those of `COLOURING` in `shaders/canvas.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Colouring {
    /// Live cells all alike
    #[default]
    Flat = 0,
    /// By how long a cell has lived
    Age = 1,
    /// With a fading glow where cells have been
    Trails = 2,
    /// With births and deaths marked
    Changes = 3,
}

pub(crate) struct Afterimage {
    colouring: Colouring,
    generation: u64,
    cells: Arc<Picture>,
    /// In the frame of the cells: the age from 1, the strength of the trail, or the density before.
    pub memory: Arc<Picture>,
}

impl Afterimage {
    /// What follows `last` when `cells` are shown. The flat colouring remembers nothing.
    pub fn after(last: Option<Self>, colouring: Colouring, generation: u64, cells: &Arc<Picture>) -> Option<Self> {
        let recall: fn(u8, u8, u8, u8) -> u8 = match colouring {
            Colouring::Flat => return None,
            Colouring::Age => |now, _, age, elapsed| {
                if now == 0 {
                    0
                } else if age == 0 {
                    1
                } else {
                    age.saturating_add(elapsed)
                }
            },
            Colouring::Trails => |now, _, trail, elapsed| {
                if now == 0 { trail.saturating_sub(elapsed.saturating_mul(TRAIL_DECAY)) } else { 255 }
            },
            Colouring::Changes => |_, last, earlier, elapsed| if elapsed == 0 { earlier } else { last },
        };
        let frame = cells.frame;
        let mut memory = Vec::from_iter(cells.densities.iter().map(|&now| recall(now, now, 0, 1)));
        let continues = |last: &Self| {
            last.colouring == colouring && last.generation <= generation && last.cells.frame.level == frame.level
        };
        if let Some(last) = last.filter(continues)
            && let Some(shared) = frame.samples.intersection(last.cells.frame.samples)
        {
            let elapsed = (generation - last.generation).min(255) as u8;
            for y in shared.top..shared.bottom {
                let [new, old] = [frame, last.cells.frame].map(|frame| frame.indices(y, shared.left..shared.right));
                let past = last.cells.densities[old.clone()].iter().zip(&last.memory.densities[old]);
                for (index, (&was, &remembered)) in new.zip(past) {
                    memory[index] = recall(cells.densities[index], was, remembered, elapsed);
                }
            }
        }
        Some(Self {
            colouring,
            generation,
            cells: cells.clone(),
            memory: Arc::new(Picture { frame, densities: memory }),
        })
    }
}
