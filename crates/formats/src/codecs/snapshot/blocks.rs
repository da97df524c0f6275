//! The cells of a snapshot of version 1: each block of 64×64 that has a live cell, with its position.

use std::io::{self, Read, Write};

use lifescope_core::grid::{Bitmap, Bits, Cells, Point, Rect};

use super::{MAX_PLANES, check_at_end, damaged, read_bytes};
use crate::canvas::Canvas;
use crate::fault::Parsed;

pub(super) fn read(input: &mut dyn Read, canvas: &mut Canvas) -> Parsed<()> {
    while let [plane_count @ 1..=MAX_PLANES] = read_bytes(input)? {
        let x = i64::from_le_bytes(read_bytes(input)?);
        let y = i64::from_le_bytes(read_bytes(input)?);
        let corner = Point::new(x, y);
        if !Rect::EVERYTHING.contains(corner) {
            return Err(damaged("a block lies off the plane"));
        }
        let planes = (0..plane_count).map(|_| read_plane(input, corner)).collect::<Parsed<_>>()?;
        canvas.add(Cells::from_planes(planes))?;
    }
    check_at_end(input)
}

/// Reads one bit of each cell in a block of 64×64.
fn read_plane(input: &mut dyn Read, corner: Point) -> Parsed<Bits> {
    let bytes = read_bytes(input)?;
    let words = bytemuck::cast::<[u8; 512], [u64; 64]>(bytes).map(u64::from_le);
    let mut plane = Bits::default();
    plane.insert_bitmap(Bitmap { corner, words_per_row: 1, words: &words }, Rect::EVERYTHING);
    Ok(plane)
}

pub(super) fn write(out: &mut impl Write, cells: &Cells, plane_count: usize) -> io::Result<()> {
    let planes = Vec::from_iter((0..plane_count).map(|plane| cells.plane(plane)));
    for Bitmap { corner, .. } in cells.positions().bitmaps() {
        out.write_all(&[plane_count as u8])?;
        out.write_all([corner.x, corner.y].map(i64::to_le_bytes).as_flattened())?;
        for plane in &planes {
            let rows = plane.block_at(corner).map(u64::to_le_bytes);
            out.write_all(rows.as_flattened())?;
        }
    }
    Ok(())
}
