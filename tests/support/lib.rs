//! What the tests of several crates share.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use lifescope_core::grid::{Cells, Edges, Point, Rect, Run, Topology};
use lifescope_core::platform::clock::Clock;
use lifescope_core::rule::{Rule, SquareRule};
use lifescope_engine::gpu::Variant;
use lifescope_engine::{Backend, Universe};
use lifescope_formats::Pattern;
use lifescope_graphics::gpu::Gpu;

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

pub fn square_rule(rule: &Rule) -> SquareRule {
    rule.as_square().unwrap().clone()
}

/// Larger than Life rules that suit a soup of 30%, with every neighbourhood and every width of sums.
pub const RANGE_RULES: [&str; 29] = [
    "R5,C0,M1,S34..58,B34..45,NM",
    "R1,C0,M0,S2..3,B3..3,NM",
    "R3,C5,S10-16,B14-18",
    "R4,C2,S20-30,B22-28",
    "R6,C2,S40-60,B48-56",
    "R7,C2,S55-224,B64-72",
    "R8,C2,S70-100,B80-95",
    "R10,C21,M1,S100..212,B100..170,NM",
    "R16,C2,S250-330,400-1088,B300-340",
    "R17,C3,S300-380,B340-390",
    "R2,C2,S0,2,4,6,8,10,12,B1,3,5,7,9,11",
    "R2,C2,S3-9,B0-6",
    "R2,C2,S3-9,24,B0-6",
    "R6,C0,M1,S20..30,B20..28,NN",
    "R3,C2,S3-9,B0-6,NN",
    "R7,C4,M0,S40..60,B45..58,NC",
    "R4,C2,S10-16,B12-15,N2",
    "R4,C2,S8-13,B10-13,NB",
    "R4,C2,S8-13,B10-13,ND",
    "R9,C2,S8-12,B9-12,N+",
    "R9,C2,S8-12,B9-12,NX",
    "R5,C2,S8-13,B10-13,N*",
    "R5,C2,S8-13,B10-13,N#",
    "R4,C2,S12-20,B16-20,NH",
    "R6,C2,S8-12,B9-12,NA",
    "R6,C2,S3-6,B4-6,N3",
    "R16,C2,S20000-26000,B23000-26000,NG",
    "R2,C2,S7-12,B9-12,NL",
    "R1,C3,S2-9,B5-8,NW0102830400058106FF,021",
];

/// A rule table that is searched, since its tree would be too large.
pub fn intricate_table() -> Rule {
    Rule::from_file_text(include_str!("../../crates/simulator/src/selftest/Echo.rule")).unwrap()
}

/// A rule table of random transitions. The seeds go through the neighbourhoods and some numbers of states.
pub fn random_table(seed: u64) -> Rule {
    let mut random = fastrand::Rng::with_seed(seed);
    let (neighbourhood, neighbours, symmetries) = [
        ("Moore", 8, "rotate4"),
        ("vonNeumann", 4, "none"),
        ("hexagonal", 6, "rotate3"),
        ("oneDimensional", 2, "none"),
    ][seed as usize % 4];
    let states: u16 = [2, 3, 7, 40, 256][seed as usize % 5];
    let all = Vec::from_iter((0..states).map(|state| state.to_string())).join(",");
    let mut text = format!(
        "@RULE Random{seed}\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetries}\n"
    );
    for input in 0..=neighbours {
        text += &format!("var any{input}={{{all}}}\n");
    }
    // Few states are used, so that the transitions meet, and the last among them, so that every plane is.
    let state = |random: &mut fastrand::Rng| random.choice([0, 1, 1, states / 2, states - 1]).unwrap().to_string();
    for _ in 0..12 {
        let mut fields = Vec::from_iter((0..=neighbours).map(|input| format!("any{input}")));
        fields[0] = state(&mut random);
        fields[random.usize(1..=neighbours)] = state(&mut random);
        fields[random.usize(1..=neighbours)] = random.choice([1, states - 1]).unwrap().to_string();
        text += &format!("{},{}\n", fields.join(","), state(&mut random));
    }
    Rule::from_file_text(&text).unwrap()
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
#[macro_export]
macro_rules! rust_layout {
    ($name:ty: $($field:ident),*) => { vec![$(std::mem::offset_of!($name, $field),)* size_of::<$name>()] };
}

/// A macrocell file of a square of 2^`level` cells on a side, in which every 8×8 cells hold one blinker.
pub fn field_of_blinkers(level: u32) -> String {
    let branches = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n$$..***$\n{}", String::from_iter(branches))
}
