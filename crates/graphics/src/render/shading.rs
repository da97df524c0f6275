//! Works out from a zoomed-out picture how to shade it, so that its contrast suits the densities in view.

use std::ops::Range;

use lifescope_core::grid::{Frame, Picture};

/// A sample that is one standard deviation denser than the mean is this much brighter, where 1 is the live colour.
const SHADE_PER_DEVIATION: f32 = 0.17;
/// Densities are rounded to whole numbers, so a smaller deviation than this is not to be magnified.
const LEAST_DEVIATION: f32 = 0.7;
/// A cloud that is one standard deviation denser than the usual is this much brighter.
const CLOUD_DEPTH: f32 = 0.19;
/// Clouds and the glow have samples that are 2^n times as wide as the picture's.
const CLOUD_LEVELS: u32 = 3;
const GLOW_LEVELS: u32 = 2;

/// Returns how bright each sample is, where 255 is the live colour. Anything alive is above 0.
pub(super) fn shades_of(cells: &Picture) -> Picture {
    let shades = contrast_curve(&cells.densities);
    let mut densities = Vec::from_iter(cells.densities.iter().map(|&density| shades[usize::from(density)]));
    // Closer up, the cells themselves are structure enough.
    if cells.frame.level > 1 {
        add_clouds(&mut densities, cells);
    }
    Picture { frame: cells.frame, densities }
}

/// Returns the share of the samples in which nothing lives.
pub(super) fn emptiness_of(densities: &[u8]) -> f32 {
    1.0 - sum_of(densities, |density| density.min(1)) as f32 / densities.len() as f32
}

fn sum_of(densities: &[u8], term: impl Fn(u32) -> u32) -> f64 {
    // Short runs keep the sums within 32 bits, which vector instructions add quickly.
    let sum_of_run = |run: &[u8]| f64::from(run.iter().map(|&density| term(density.into())).sum::<u32>());
    densities.chunks(1 << 16).map(sum_of_run).sum()
}

/// Gives each density its shade, by how far it is from the mean of the samples that are not empty.
fn contrast_curve(densities: &[u8]) -> [u8; 256] {
    const DARKEST: f32 = 0.02;
    let count = sum_of(densities, |density| density.min(1)).max(1.0);
    let mean = sum_of(densities, |density| density) / count;
    let variance = sum_of(densities, |density| density * density) / count - mean * mean;
    let deviation = (variance.max(0.0).sqrt() as f32).max(LEAST_DEVIATION);
    let mean = mean as f32;
    // Denser is still brighter from one view to the next, and a few specks must stand out.
    let mean_shade = (0.18 + 0.82 * (mean / 255.0).powf(0.9) + 0.45 * emptiness_of(densities).powi(2)).min(1.0);
    std::array::from_fn(|density| {
        let shade = mean_shade + SHADE_PER_DEVIATION * (density as f32 - mean) / deviation;
        if density == 0 { 0 } else { (255.0 * shade.max(DARKEST)).round() as u8 }
    })
}

/// Brightens the shades where the cells are denser than usual over many samples, and darkens them where they are sparser.
fn add_clouds(shades: &mut [u8], cells: &Picture) {
    let (coarse, mut clouds) = blurred(cells, CLOUD_LEVELS);
    let occupied = || clouds.iter().copied().filter(|&density| density > 0.0);
    let mean = mean_of(occupied());
    let deviation = mean_of(occupied().map(|density| (density - mean).powi(2))).sqrt().max(LEAST_DEVIATION / 16.0);
    for cloud in &mut clouds {
        *cloud = CLOUD_DEPTH * ((*cloud - mean) / deviation).clamp(-2.5, 2.5);
    }
    let fine = cells.frame.samples;
    let coarse = coarse.samples;
    let columns = Vec::from_iter((fine.left..fine.right).map(|x| between_clouds(x, coarse.left..coarse.right)));
    let widened = |row: &[f32]| {
        Vec::from_iter(columns.iter().map(|&([left, right], share)| row[left] + share * (row[right] - row[left])))
    };
    let rows = Vec::from_iter(clouds.chunks(coarse.width() as usize).map(widened));
    for (y, shades) in (fine.top..).zip(shades.chunks_mut(fine.width() as usize)) {
        let ([above, below], share) = between_clouds(y, coarse.top..coarse.bottom);
        for ((shade, above), below) in shades.iter_mut().zip(&rows[above]).zip(&rows[below]) {
            let old = f32::from(*shade);
            // A full sample stays full.
            let cloud = (above + share * (below - above)) * (1.0 - old * old / (255.0 * 255.0));
            *shade = (old * (1.0 + cloud) + 0.5) as u8;
        }
    }
}

/// Returns the two of `clouds` that a row or column of samples lies between, and how near it is to the second.
fn between_clouds(sample: i64, clouds: Range<i64>) -> ([usize; 2], f32) {
    let side = 1 << CLOUD_LEVELS;
    let place = ((sample - clouds.start * side) as f32 + 0.5) / side as f32 - 0.5;
    let first = place.max(0.0) as usize;
    ([first, (first + 1).min((clouds.end - clouds.start - 1) as usize)], (place - first as f32).max(0.0))
}

/// Returns how brightly each place glows. Only what is more active than the average does, so a soup that boils all
/// over is not washed out.
pub(super) fn glow_of(activity: &Picture) -> Picture {
    /// The glow is full at this many times the usual excess over the average, or else at the greatest.
    const FULL_GLOW: f32 = 3.5;
    let (frame, mut heats) = blurred(activity, GLOW_LEVELS);
    for heat in &mut heats {
        *heat = heat.sqrt();
    }
    let average = mean_of(heats.iter().copied());
    let usual_excess = mean_of(heats.iter().map(|heat| heat - average).filter(|&excess| excess > 0.0));
    let greatest_excess = heats.iter().copied().fold(0.0, f32::max) - average;
    let full_excess = (FULL_GLOW * usual_excess).min(greatest_excess).max(1e-3);
    let strength = |heat: &f32| (255.0 * (heat - average) / full_excess) as u8;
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

#[cfg(test)]
mod tests {
    use lifescope_core::grid::{Frame, Rect, Soup, Topology};
    use lifescope_core::rule::Rule;
    use lifescope_engine::{Backend, Layer, Universe};

    use super::*;

    #[test]
    fn contrast_spreads_the_densities_in_view_whatever_they_are() {
        for density in [0.03, 0.5] {
            let mut universe = Universe::new(&Backend::cpu(), Topology::OPEN, &Rule::LIFE).unwrap();
            let area = Rect::centred(4096, 4096);
            universe.fill(&Soup::new(area, density, 1).unwrap()).unwrap();
            let picture = universe.picture(Frame::covering(area, 5), Layer::Cells).unwrap();
            let mut shades = shades_of(&picture).densities;
            shades.sort_unstable();
            let [low, high] = [1, 19].map(|part| shades[shades.len() * part / 20]);
            assert!(low > 0 && (100..220).contains(&(high - low)), "{low} to {high} at {density}");
        }
    }
}
