//! Works out from a zoomed-out picture how to shade it, so that its contrast suits the densities in view.

use crate::grid::{Frame, Picture};

/// A sample that is one standard deviation denser than the mean is this much brighter, where 1 is the live colour.
const SHADE_PER_DEVIATION: f32 = 0.17;
/// Densities are rounded to whole numbers, so a smaller deviation than this is not to be magnified.
const LEAST_DEVIATION: f32 = 0.7;
/// Clouds and the glow have samples that are 2^n times as wide as the picture's.
const CLOUD_LEVELS: u32 = 3;
const GLOW_LEVELS: u32 = 2;

/// The straight line that gives the brightness of a sample with anything alive in it. Densities run from 0 to 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Contrast {
    pub mean_density: f32,
    pub mean_shade: f32,
    pub slope: f32,
}

impl Contrast {
    pub fn of(picture: &Picture) -> Self {
        let [mut count, mut sum, mut squares] = [0u64; 3];
        // Short runs keep the sums within 32 bits, which vector instructions add quickly.
        for run in picture.densities.chunks(1 << 16) {
            let total = |term: fn(u32) -> u32| u64::from(run.iter().map(|&density| term(density.into())).sum::<u32>());
            count += total(|density| density.min(1));
            sum += total(|density| density);
            squares += total(|density| density * density);
        }
        let mean = sum as f64 / count.max(1) as f64;
        let deviation = (squares as f64 / count.max(1) as f64 - mean * mean).max(0.0).sqrt() as f32;
        let mean_density = mean as f32 / 255.0;
        let emptiness = 1.0 - count as f32 / picture.densities.len() as f32;
        // Denser is still brighter from one view to the next, and a few specks must stand out.
        let mean_shade = 0.18 + 0.82 * mean_density.powf(0.9) + 0.45 * emptiness.powi(2);
        let slope = 255.0 * SHADE_PER_DEVIATION / deviation.max(LEAST_DEVIATION);
        Self { mean_density, mean_shade: mean_shade.min(1.0), slope }
    }
}

/// Returns where the cells are denser or sparser than usual over many samples. The usual is 128.
pub(super) fn clouds_of(cells: &Picture) -> Picture {
    const STEPS_PER_DEVIATION: f32 = 48.0;
    let (frame, densities) = blurred(cells, CLOUD_LEVELS);
    let occupied = || densities.iter().copied().filter(|&density| density > 0.0);
    let mean = mean_of(occupied());
    let deviation = mean_of(occupied().map(|density| (density - mean).powi(2))).sqrt().max(LEAST_DEVIATION / 16.0);
    let steps = |density: &f32| (128.5 + STEPS_PER_DEVIATION * (density - mean) / deviation) as u8;
    Picture { frame, densities: densities.iter().map(steps).collect() }
}

/// Returns how brightly each place glows. Only what is more active than the average does, so a soup that boils all
/// over is not washed out.
pub(super) fn glow_of(activity: &Picture) -> Picture {
    /// The glow is full at this many times the usual excess over the average.
    const FULL_GLOW: f32 = 3.5;
    let (frame, mut heats) = blurred(activity, GLOW_LEVELS);
    for heat in &mut heats {
        *heat = heat.sqrt();
    }
    let average = mean_of(heats.iter().copied());
    let usual_excess = mean_of(heats.iter().map(|heat| heat - average).filter(|&excess| excess > 0.0));
    let strength = |heat: &f32| (255.0 * (heat - average) / (FULL_GLOW * usual_excess).max(1e-3)) as u8;
    Picture { frame, densities: heats.iter().map(strength).collect() }
}

fn mean_of(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0u32), |(sum, count), value| (sum + f64::from(value), count + 1));
    (sum / f64::from(count.max(1))) as f32
}

/// Averages squares of samples that are 2^`levels` on a side, and then each of those with its neighbours.
fn blurred(picture: &Picture, levels: u32) -> (Frame, Vec<f32>) {
    let fine = picture.frame.samples;
    let side = 1 << levels;
    let coarse = fine.in_units_of(side, side);
    let mut means = Vec::with_capacity(coarse.area() as usize);
    let mut columns = vec![0u16; fine.width() as usize];
    for y in coarse.top..coarse.bottom {
        let rows = (y * side).max(fine.top)..((y + 1) * side).min(fine.bottom);
        columns.fill(0);
        for row in rows.clone() {
            let densities = &picture.densities[picture.frame.indices(row, fine.left..fine.right)];
            for (sum, &density) in columns.iter_mut().zip(densities) {
                *sum += u16::from(density);
            }
        }
        for x in coarse.left..coarse.right {
            let [start, end] = [x, x + 1].map(|x| ((x * side).clamp(fine.left, fine.right) - fine.left) as usize);
            let sum: u16 = columns[start..end].iter().sum();
            means.push(f32::from(sum) / ((end - start) as i64 * (rows.end - rows.start)) as f32);
        }
    }
    let width = coarse.width() as usize;
    let height = coarse.height() as usize;
    let across = smoothed_and_transposed(&means, width);
    (Frame { level: picture.frame.level + levels, samples: coarse }, smoothed_and_transposed(&across, height))
}

/// Doing this twice smooths both ways, and turns the rows back.
fn smoothed_and_transposed(values: &[f32], width: usize) -> Vec<f32> {
    let height = values.len() / width;
    let mut smoothed = vec![0.0; values.len()];
    for (y, row) in values.chunks(width).enumerate() {
        for x in 0..width {
            smoothed[x * height + y] = 0.5 * row[x] + 0.25 * (row[x.saturating_sub(1)] + row[(x + 1).min(width - 1)]);
        }
    }
    smoothed
}
