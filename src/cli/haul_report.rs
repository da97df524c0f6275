//! The result of a search as text.

use lifescope_core::text::{grouped, metric, share_of};
use lifescope_simulator::census::{Motion, Stepper, name_of};
use lifescope_simulator::search::{Haul, SearchOutcome, SearchSpec};

use super::output::{labelled, table};

/// There is an outcome unless the haul has been merged.
pub(super) fn as_text(haul: &Haul, outcome: Option<&SearchOutcome>) -> String {
    let spec = &haul.spec;
    let seed = |soup: u64| seed_of(spec, soup);
    let stepper = Stepper::new(&spec.rule).ok();
    let total = haul.total();
    let mut objects = vec![["count", "share", "name", "period", "speed", "first seed", "apgcode"].map(String::from)];
    for (apgcode, find) in haul.objects() {
        let name = name_of(apgcode, &spec.rule).unwrap_or("").into();
        let motion = stepper.as_ref().map(|stepper| Motion::of(apgcode, stepper)).unwrap_or_default();
        let period = motion.period.map(grouped).unwrap_or_default();
        let share = share_of(find.count, total);
        let speed = motion.speed.unwrap_or_default();
        objects.push([grouped(find.count), share, name, period, speed, seed(find.first_soup()), apgcode.into()]);
    }
    let mut lifespans = vec![["lifespan", "seed"].map(String::from)];
    lifespans.extend(haul.longest_lived().iter().map(|life| [grouped(life.generations), seed(life.soup)]));

    let rate = metric(haul.soups_per_second());
    let mut lines = vec![
        ("soups", format!("{} in {} under {}", grouped(haul.soups()), spec.symmetry, spec.rule)),
        ("objects", grouped(total)),
        ("time", format!("{:.3} s, {rate} soups a second", haul.time.as_secs_f64())),
    ];
    if let Some(find) = haul.unsettled() {
        let first = seed(find.first_soup());
        lines.insert(2, ("unsettled", format!("{} soups, of which the first is {first}", grouped(find.count))));
    }
    if let Some(outcome) = outcome {
        lines.push(("engine", format!("{} on {}", outcome.engine, outcome.hardware)));
        if let Some(gpu) = outcome.gpu {
            let (soups, handed_back) = (grouped(gpu.soups()), grouped(gpu.handed_back()));
            lines.push(("adapter", format!("It ran {soups} soups, and handed {handed_back} back.")));
            let allowed = metric(outcome.host_soups_per_second());
            lines.push(("host", format!("Its share would allow {allowed} soups a second.")));
        }
    }
    [table(&objects, 2), table(&lifespans, 1), labelled(&lines)].join("\n")
}

pub(super) fn rare_find(spec: &SearchSpec, apgcode: &str, soup: u64) -> String {
    let name = name_of(apgcode, &spec.rule).map(|name| format!(" ({name})")).unwrap_or_default();
    format!("Rare find: {apgcode}{name} in soup {}", seed_of(spec, soup))
}

fn seed_of(spec: &SearchSpec, soup: u64) -> String {
    spec.seed(soup).text.replace('\n', "\\n")
}
