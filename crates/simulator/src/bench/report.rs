//! The results of a comparison, as a table and as JSON.

use std::fmt;

use lifescope_core::platform::machine::processor_name;
use lifescope_core::text::metric;
use lifescope_engine::cpu::CpuOptions;
use lifescope_graphics::gpu::is_software;
use serde_json::{Value, json};

use super::{BatchRate, COMMON_GENERATIONS, Plan, Rung, SAMPLES, SEED, SearchRates};

/// Holds the timing of one rung at one size. Rates are cell updates a second.
#[derive(Clone, Debug, PartialEq)]
pub struct Measurement {
    pub rung: Rung,
    pub size: [u64; 2],
    /// Each sample steps this many generations.
    pub generations: u64,
    pub median: f64,
    pub slowest: f64,
    pub fastest: f64,
    /// The cells have this hash after [`COMMON_GENERATIONS`].
    pub digest: u64,
}

impl Measurement {
    /// Returns the gap from the slowest sample to the fastest, as a share of the median.
    fn spread(&self) -> f64 {
        (self.fastest - self.slowest) / self.median
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    rule: String,
    pub processor: String,
    threads: usize,
    /// This names the adapter, or says why there is none.
    pub adapter: Result<String, String>,
    pub software: bool,
    pub measurements: Vec<Measurement>,
    pub batches: Vec<BatchRate>,
    pub search: Option<SearchRates>,
}

impl Rung {
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::CpuSingle => "cpu-single",
            Self::Cpu => "cpu",
            Self::GpuBaseline => "gpu-baseline",
            Self::Gpu => "gpu",
        }
    }

    fn is_shader(self) -> bool {
        matches!(self, Self::GpuBaseline | Self::Gpu)
    }
}

impl Report {
    pub fn new(plan: &Plan) -> Self {
        let device = plan.gpu.as_ref().ok().and_then(|backend| backend.device());
        Self {
            rule: plan.rule.to_string(),
            processor: format!("{} ({})", processor_name(), CpuOptions::default().isa.name()),
            threads: plan.threads.get(),
            adapter: plan.gpu.as_ref().map(|backend| backend.hardware()).map_err(ToString::to_string),
            software: device.is_some_and(|gpu| is_software(&gpu.info)),
            measurements: Vec::new(),
            batches: Vec::new(),
            search: None,
        }
    }

    /// A software adapter is never called a GPU.
    pub fn label(&self, rung: Rung) -> String {
        let shader = self.adapter_label();
        match rung {
            Rung::Reference => "reference".into(),
            Rung::CpuSingle => "CPU, 1 thread".into(),
            Rung::Cpu => format!("CPU, all threads ({})", self.threads),
            Rung::GpuBaseline => format!("{shader}, cell per texel"),
            Rung::Gpu => format!("{shader}, tuned"),
        }
    }

    /// Lists what has been timed apart from the ladder: each heading with its figures and their labels.
    pub fn other_work(&self) -> Vec<(&'static str, Vec<(String, String)>)> {
        let batch = |BatchRate { rung, side, rate, .. }: &BatchRate| {
            let engine = if *rung == Rung::Gpu { self.adapter_label().into() } else { self.label(*rung) };
            (format!("{side}x{side}, {engine}"), format!("{} updates/s", metric(*rate)))
        };
        let batches = self.batches.iter().map(batch).collect();
        let sections = [("Batches of Life", batches), ("Search of Life in C1", self.search_figures())];
        sections.into_iter().filter(|(_, figures)| !figures.is_empty()).collect()
    }

    /// Lists the rates of the search, and then what each soup costs on the adapter.
    fn search_figures(&self) -> Vec<(String, String)> {
        let Some(search) = &self.search else { return Vec::new() };
        let rate = |label: String, rate: f64| (label, format!("{} soups/s", metric(rate)));
        let mut figures = vec![rate(self.label(Rung::CpuSingle), search.cpu_single)];
        figures.extend((self.threads > 1).then(|| rate(self.label(Rung::Cpu), search.cpu)));
        if let Some((soups_per_second, work)) = &search.gpu {
            figures.push(rate(self.adapter_label().into(), *soups_per_second));
            figures.extend(work.figures().into_iter().map(|(label, figure)| (label.into(), figure)));
        }
        figures
    }

    fn adapter_label(&self) -> &'static str {
        if self.software { "software adapter" } else { "GPU" }
    }

    fn find(&self, rung: Rung, size: [u64; 2]) -> Option<&Measurement> {
        self.measurements.iter().find(|found| found.rung == rung && found.size == size)
    }

    /// Speed-ups are over the CPU engine on one thread, the one fast rung that every machine and size has.
    fn speedup(&self, measurement: &Measurement) -> Option<f64> {
        let base = self.find(Rung::CpuSingle, measurement.size)?;
        Some(measurement.median / base.median)
    }

    /// Makes a table with a row for each engine and a column for each grid.
    pub fn to_markdown(&self) -> String {
        let mut sizes = Vec::from_iter(self.measurements.iter().map(|measurement| measurement.size));
        sizes.dedup();
        let headings = String::from_iter(sizes.iter().map(|[width, height]| format!(" {width}×{height} |")));
        let mut text = format!(
            "Cell updates a second under `{}`, on a 50% soup on a torus; median of {SAMPLES}.\n\n\
             - Processor: {}\n- Adapter: {}\n\n| Engine |{headings}\n|---|{}\n",
            self.rule,
            self.processor,
            self.adapter.as_deref().unwrap_or("none"),
            "---:|".repeat(sizes.len()),
        );
        for rung in Rung::LADDER {
            if self.measurements.iter().any(|found| found.rung == rung) {
                text += &self.markdown_row(rung, &sizes);
            }
        }
        for (heading, figures) in self.other_work() {
            text += &format!("\n| {heading} | |\n|---|---:|\n");
            text.extend(figures.iter().map(|(label, figure)| format!("| {label} | {figure} |\n")));
        }
        text
    }

    fn markdown_row(&self, rung: Rung, sizes: &[[u64; 2]]) -> String {
        let mut row = format!("| {} |", self.label(rung));
        for &size in sizes {
            let rate = self.find(rung, size).map_or(String::new(), |found| metric(found.median));
            row += &format!(" {rate} |");
        }
        row + "\n"
    }

    pub fn to_json(&self) -> Value {
        let result = |measurement: &Measurement| {
            json!({
                "engine": measurement.rung.key(),
                "software_adapter": self.software && measurement.rung.is_shader(),
                "width": measurement.size[0],
                "height": measurement.size[1],
                "generations": measurement.generations,
                "cells_per_second": measurement.median,
                "spread": measurement.spread(),
                "speedup": self.speedup(measurement),
                "digest": format!("{:016x}", measurement.digest),
            })
        };
        json!({
            "rule": self.rule,
            "seed": SEED,
            "samples": SAMPLES,
            "digest_generation": COMMON_GENERATIONS,
            "processor": self.processor,
            "threads": self.threads,
            "adapter": self.adapter.as_ref().ok(),
            "software_adapter": self.software,
            "results": Vec::from_iter(self.measurements.iter().map(result)),
        "batches": Vec::from_iter(self.batches.iter().map(|batch| json!({
                "engine": batch.rung.key(),
                "side": batch.side,
                "grids": batch.grids,
                "cells_per_second": batch.rate,
            }))),
            "search": self.search.as_ref().map(|search| json!({
                "cpu_single": search.cpu_single,
                "cpu": search.cpu,
                "gpu": search.gpu.map(|(rate, _)| rate),
                "gpu_work": search.gpu.map(|(_, work)| work.to_json()),
            })),
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "Processor: {}", self.processor)?;
        match &self.adapter {
            Ok(adapter) => writeln!(out, "Adapter:   {adapter}")?,
            Err(reason) => writeln!(out, "Adapter:   none ({reason})")?,
        }
        writeln!(
            out,
            "Work:      {}, 50% soup on a torus; median of {SAMPLES}; speed-up over one CPU thread\n",
            self.rule
        )?;
        writeln!(out, "{:<13} {:<32} {:>9} {:>7} {:>9}  digest", "grid", "engine", "updates/s", "spread", "speed-up")?;
        for measurement in &self.measurements {
            let Measurement { rung, size: [width, height], median, digest, .. } = *measurement;
            let speedup = match self.speedup(measurement) {
                Some(ratio) if ratio < 0.01 => format!("{ratio:.4}x"),
                Some(ratio) => format!("{ratio:.2}x"),
                None => String::new(),
            };
            let grid = format!("{width}x{height}");
            let label = self.label(rung);
            let spread = 100.0 * measurement.spread();
            writeln!(out, "{grid:<13} {label:<32} {:>9} {spread:>6.0}% {speedup:>9}  {digest:016x}", metric(median))?;
        }
        for (heading, figures) in self.other_work() {
            writeln!(out, "\n{heading}")?;
            figures.iter().try_for_each(|(label, figure)| writeln!(out, "{label:<32} {figure}"))?;
        }
        Ok(())
    }
}
