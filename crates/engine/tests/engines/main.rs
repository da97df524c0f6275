//! The fast engines against the reference. A check of the dense engines runs once on the CPU and once on the GPU.

mod automatic;
mod exactness;
mod families;
mod hashlife;
mod limits;
mod planning;
mod sleeping;
mod small;

use std::time::Duration;

use lifescope_core::error::Result;
use lifescope_core::grid::*;
use lifescope_core::rule::Rule;
use lifescope_engine::cpu::{CpuOptions, Isa};
use lifescope_engine::gpu::{Variant, Vendor};
use lifescope_engine::*;
use lifescope_testing::*;

/// The tiles, with every instruction set that this processor has.
fn cpu_backends() -> Vec<Backend> {
    let backend = |(isa, threads): (Isa, usize)| {
        Backend::cpu().with_cpu_options(CpuOptions { isa, threads: threads.try_into().unwrap() }).with_tiles_only()
    };
    Isa::available().into_iter().zip([3, 1, 2]).map(backend).collect()
}

/// The kernels of a software adapter and of a card.
fn gpu_backends() -> Vec<Backend> {
    [Variant::SOFTWARE, Variant::for_card(Vendor::Nvidia)].map(|variant| Backend::on_gpu(gpu(), variant)).into()
}

macro_rules! on_both_engines {
    ($($check:ident),* $(,)?) => {
        mod cpu {
            $(#[test]
            fn $check() {
                super::cpu_backends().iter().for_each(super::$check);
            })*
        }
        mod gpu {
            $(#[test]
            #[ignore = "needs a graphics adapter"]
            fn $check() {
                super::gpu_backends().iter().for_each(super::$check);
            })*
        }
    };
}
use on_both_engines;

/// A fast engine and the reference, given the same treatment.
struct Twins {
    fast: Universe,
    reference: Universe,
    label: String,
}

impl Twins {
    fn new(backend: &Backend, topology: Topology, rule: &Rule, label: impl Into<String>) -> Self {
        let [fast, reference] =
            [backend, &Backend::reference()].map(|backend| Universe::new(backend, topology, rule).unwrap());
        Self { fast, reference, label: label.into() }
    }

    #[track_caller]
    fn both(&mut self, treat: impl Fn(&mut Universe) -> Result<()>) {
        treat(&mut self.fast).unwrap();
        treat(&mut self.reference).unwrap();
        self.check();
    }

    #[track_caller]
    fn check(&mut self) {
        let (found, expected) = (all_cells(&mut self.fast), all_cells(&mut self.reference));
        let fast = &self.fast;
        let context = format!(
            "{}, {} on a {}, {}, generation {}",
            self.label,
            fast.rule(),
            fast.topology(),
            fast.backend().hardware(),
            fast.generation()
        );
        if found != expected {
            let wrong = found.iter().chain(expected.iter()).filter(|&cell| found.state(cell) != expected.state(cell));
            panic!("first wrong cell {:?}: {context}", wrong.min_by_key(|cell| (cell.y, cell.x)));
        }
        assert_eq!(self.fast.census(), self.reference.census(), "{context}");
        assert_eq!(self.fast.digest(), Ok(expected.digest()), "{context}");
    }
}
