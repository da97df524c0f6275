//! Lays the awake areas out on sheets of numbers, for the kernels of `running_sums.wgsl`.

use lifescope_core::grid::{Point, Rect};
use lifescope_graphics::gpu::Owned;
use wgpu::{BindGroup, Buffer, BufferUsages};

use super::GpuStore;
use super::kernels::Dispatch;
use super::records::PartRecord;
use super::shaders::Kernel;
use crate::tiled::{Directory, Job, Region, Slot, TilePart, areas_of, parts_of};

/// The sheets that are worked on together take 128 MiB at most. Every device can bind that, and any one sheet fits.
const MAX_NUMBERS: i64 = 1 << 25;
/// A workgroup of `run_along` takes this many lines.
const LINES_PER_GROUP: u32 = 128;

/// The sheets of a load share one buffer, which the next load then uses in turn.
#[derive(Default)]
struct Load {
    /// These are the parts of tiles that fill the sheets.
    sources: Vec<PartRecord>,
    sheets: Vec<PartRecord>,
    /// These are the parts of tiles that are stepped.
    targets: Vec<PartRecord>,
    numbers: i64,
}

/// A list of parts on the device, and the size of the largest.
struct UploadedParts {
    arguments: BindGroup,
    count: u32,
    widest: u32,
    tallest: u32,
}

/// This is all that a pass over some jobs needs on the device.
pub(super) struct SheetPlan(Vec<[UploadedParts; 3]>);

impl SheetPlan {
    pub fn dispatches(&self, kernels: &[Kernel]) -> Vec<Dispatch> {
        let mut dispatches = Vec::new();
        for [sources, sheets, targets] in &self.0 {
            for &kernel in kernels {
                let (parts, groups) = match kernel {
                    Kernel::Gather => (sources, sources.tallest),
                    Kernel::RunAlong(_) => (sheets, sheets.widest.max(sheets.tallest).div_ceil(LINES_PER_GROUP)),
                    _ => (targets, targets.tallest),
                };
                dispatches.push(Dispatch::over_strips(kernel, &parts.arguments, groups, parts.count));
            }
        }
        dispatches
    }
}

impl GpuStore {
    pub(super) fn plan_sheets(&mut self, tiles: &Directory, jobs: &[Job], margin: i64) -> SheetPlan {
        let mut loads: Vec<Load> = Vec::new();
        for region in Region::group(tiles, jobs.to_vec(), |&job| job, margin) {
            for area in region.areas {
                let sheet = area.grown(margin);
                if loads.last().is_none_or(|load| load.numbers + sheet.area() as i64 > MAX_NUMBERS) {
                    loads.push(Load::default());
                }
                let load = loads.last_mut().expect("there is a load with room");
                self.add_sheet(load, tiles, &region.tasks, area, sheet);
            }
        }
        let numbers = loads.iter().map(|load| load.numbers as usize).max().unwrap_or(0);
        if (numbers * size_of::<i32>()) as u64 > self.sheets.size() {
            self.sheets = Owned(self.gpu.zeroed::<i32>(numbers.next_power_of_two(), BufferUsages::STORAGE));
        }
        let upload =
            |load: Load| [load.sources, load.sheets, load.targets].map(|parts| self.upload_parts(&parts, &self.sheets));
        SheetPlan(loads.into_iter().map(upload).collect())
    }

    /// The `sheet` covers `area` with its margin. Those rows of `jobs` that lie in the area are stepped from it.
    fn add_sheet(&self, load: &mut Load, tiles: &Directory, jobs: &[Job], area: Rect, sheet: Rect) {
        let grid = tiles.lattice.extent;
        let start = load.numbers;
        load.numbers += sheet.area() as i64;
        let record = |slot: Slot, part: Rect, corner: Point| PartRecord {
            place: self.textures.place(slot, 0),
            left: part.left as i32,
            top: part.top as i32,
            right: part.right as i32,
            bottom: part.bottom as i32,
            corner: (start + corner.y * sheet.width() + corner.x) as i32,
            sheet_width: sheet.width() as i32,
            // Every tile's corner has even coordinates.
            parity: ((grid.left + grid.top) & 1) as i32,
        };
        load.sheets.push(record(0, Rect::new(0, 0, sheet.width(), sheet.height()), Point::new(0, 0)));
        for TilePart { slot, part, corner } in parts_of(tiles, sheet) {
            load.sources.push(record(slot, part, corner));
        }
        for &job in jobs {
            let tile = tiles.area(job.slot);
            let corner = tile.moved(-sheet.left, -sheet.top).corner();
            for stretch in areas_of(tiles, job).filter(|&stretch| area.encloses(stretch)) {
                load.targets.push(record(job.slot, stretch.moved(-tile.left, -tile.top), corner));
            }
        }
    }

    fn upload_parts(&self, parts: &[PartRecord], sheets: &Buffer) -> UploadedParts {
        let records = self.gpu.upload(parts, BufferUsages::STORAGE);
        UploadedParts {
            arguments: self.kernels.arguments((), &records, sheets.as_entire_buffer_binding()),
            count: parts.len() as u32,
            widest: parts.iter().map(|part| (part.right - part.left) as u32).max().unwrap_or(0),
            tallest: parts.iter().map(|part| (part.bottom - part.top) as u32).max().unwrap_or(0),
        }
    }
}
