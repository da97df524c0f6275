//! What the unit tests of several modules share.

use std::sync::{Arc, LazyLock};

use crate::engine::{Backend, Universe};
use crate::gpu::Gpu;
use crate::grid::{Cells, Edges, Point, Rect, Topology};
use crate::pattern::Pattern;
use crate::rule::Rule;

pub const GLIDER: &str = "bo$2bo$3o!";

/// One device for all tests, so that they share its compiled shaders.
pub fn gpu() -> Arc<Gpu> {
    static GPU: LazyLock<Arc<Gpu>> = LazyLock::new(|| Backend::gpu(None).unwrap().device().unwrap().clone());
    GPU.clone()
}

pub fn torus(width: u64, height: u64) -> Topology {
    Topology::new(width, height, Edges::Wrap).unwrap()
}

pub fn cells_at(rle: &str, x: i64, y: i64) -> Cells {
    Pattern::parse(rle).unwrap().cells().iter().map(|cell| Point::new(cell.x + x, cell.y + y)).collect()
}

pub fn points(cells: &Cells) -> Vec<(i64, i64)> {
    cells.iter().map(|cell| (cell.x, cell.y)).collect()
}

pub fn universe_of(backend: &Backend, topology: Topology, cells: &Cells) -> Universe {
    let mut universe = Universe::new(backend, topology, &Rule::LIFE).unwrap();
    universe.insert(cells).unwrap();
    universe
}

pub fn all_cells(universe: &mut Universe) -> Cells {
    universe.read(Rect::EVERYTHING).unwrap()
}

pub fn random_rule(random: &mut fastrand::Rng) -> Rule {
    let mut digits = |from: u8| String::from_iter((from..=b'8').filter(|_| random.bool()).map(char::from));
    format!("B{}/S{}", digits(b'1'), digits(b'0')).parse().unwrap()
}

/// Checks WGSL without a device, and returns the offset of each member of its struct `name`.
pub fn wgsl_layout(source: &str, name: &str) -> Vec<usize> {
    use wgpu::naga::{TypeInner, front, valid};
    let module = front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::default()).validate(&module).unwrap();
    let layout = module.types.iter().find_map(|(_, found)| match &found.inner {
        TypeInner::Struct { members, span } if found.name.as_deref() == Some(name) => {
            Some(members.iter().map(|member| member.offset).chain([*span]).map(|offset| offset as usize).collect())
        }
        _ => None,
    });
    layout.unwrap_or_default()
}

/// The same for a Rust struct. Both end with the size.
macro_rules! rust_layout {
    ($name:ty: $($field:ident),*) => { vec![$(std::mem::offset_of!($name, $field),)* size_of::<$name>()] };
}
pub(crate) use rust_layout;
