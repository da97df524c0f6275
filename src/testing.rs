//! What the unit tests of several modules share.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use crate::clock::Clock;
use crate::engine::gpu::Variant;
use crate::engine::{Backend, Universe};
use crate::gpu::Gpu;
use crate::grid::{Cells, Edges, Point, Rect, Run, Topology};
use crate::pattern::Pattern;
use crate::rule::Rule;

pub const GLIDER: &str = "bo$2bo$3o!";

/// One device for all tests, so that they share its compiled shaders.
pub fn gpu() -> Arc<Gpu> {
    static GPU: LazyLock<Arc<Gpu>> = LazyLock::new(|| Backend::gpu(None).unwrap().device().unwrap().clone());
    GPU.clone()
}

/// The GPU engine on that device, with the adapter's default kernel.
pub fn gpu_backend() -> Backend {
    Backend::on_gpu(gpu(), Variant::default_for(&gpu().info))
}

/// A clock that has gone on by a second whenever it is read.
pub fn racing_clock() -> Clock {
    ticking_clock(Duration::from_secs(1))
}

/// A clock that has gone on by `tick` whenever it is read.
pub fn ticking_clock(tick: Duration) -> Clock {
    let readings = AtomicU32::new(0);
    Clock::new(move || tick * readings.fetch_add(1, Ordering::Relaxed))
}

/// No test measures time. This only ends one that would otherwise wait for ever.
pub const HUNG: Duration = Duration::from_secs(600);

/// Waits for another thread to bring something about.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < HUNG, "hung before {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn torus(width: u64, height: u64) -> Topology {
    Topology::new(width, height, Edges::Wrap).unwrap()
}

pub fn cells_at(rle: &str, x: i64, y: i64) -> Cells {
    let moved = |run: Run| Run { start: Point::new(run.start.x + x, run.start.y + y), ..run };
    Cells::from_runs(Pattern::parse(rle).unwrap().cells().runs().map(moved))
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

pub const RULE_FAMILIES: u64 = 11;

/// Each of [`RULE_FAMILIES`] consecutive seeds gives a rule of another family.
pub fn random_rule(seed: u64) -> Rule {
    let random = std::cell::RefCell::new(fastrand::Rng::with_seed(seed));
    let some_of = |symbols: &str| String::from_iter(symbols.chars().filter(|_| random.borrow_mut().bool()));
    let counts = |most: usize| (some_of(&"12345678"[..most]), some_of(&"012345678"[..=most]));
    let hensel = || {
        let letters = ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"];
        String::from_iter((1..).zip(letters).map(|(count, letters)| format!("{count}-{}", some_of(letters))))
    };
    let map = |length: usize| String::from_iter((0..length).map(|_| random.borrow_mut().alphanumeric()));
    let pick = |states: &[u16]| *random.borrow_mut().choice(states).unwrap();
    let [(birth, survival), hexagonal, von_neumann] = [8, 6, 4].map(counts);
    let text = match seed % RULE_FAMILIES {
        0 => format!("B{birth}/S{survival}"),
        1 => format!("B0{birth}/S{survival}8"),
        2 => format!("B0{birth}/S{}", survival.replace('8', "")),
        3 => format!("B{}{}/S{}H", some_of("0"), hexagonal.0, hexagonal.1),
        4 => format!("B{}{}/S{}V", some_of("0"), von_neumann.0, von_neumann.1),
        5 => format!("B{}{}/S{}", some_of("0"), hensel(), hensel()),
        6 => format!("MAP{}", map(pick(&[86, 86, 22, 6]).into())),
        7 => format!("{survival}/{birth}/{}", pick(&[3, 4])),
        8 => format!("{}/{}/{}H", hexagonal.1, hexagonal.0, pick(&[5, 8, 9, 25, 200, 256])),
        9 => format!("{}/{}/{}", hensel(), hensel(), pick(&[3, 4, 7])),
        10 => format!("W{}", 2 * random.borrow_mut().u8(..128)),
        RULE_FAMILIES.. => unreachable!("a remainder is less than its divisor"),
    };
    text.parse().unwrap()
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

/// A macrocell file of a square of 2^`level` cells on a side, in which every 8×8 cells hold one blinker.
pub fn field_of_blinkers(level: u32) -> String {
    let branches = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n$$..***$\n{}", String::from_iter(branches))
}
