//! The result of a search as text.

use lifescope_core::text::{grouped, metric, share_of};
use lifescope_simulator::census::name_of;
use lifescope_simulator::search::{Find, Haul, SearchOutcome};

use super::output::{labelled, table};

/// There is an outcome unless the haul has been merged.
pub(super) fn as_text(haul: &Haul, outcome: Option<&SearchOutcome>) -> String {
    let spec = &haul.spec;
    let seed = |soup: u64| spec.seed(soup).text.replace('\n', "\\n");
    let total = haul.total();
    let mut objects = vec![["count", "share", "name", "first seed", "apgcode"].map(String::from)];
    for (apgcode, find) in haul.objects() {
        let name = name_of(apgcode, &spec.rule).unwrap_or("").into();
        objects.push([grouped(find.count), share_of(find.count, total), name, seed(find.first_soup), apgcode.into()]);
    }
    let mut lifespans = vec![["lifespan", "seed"].map(String::from)];
    lifespans.extend(haul.longest_lived().iter().map(|life| [grouped(life.generations), seed(life.soup)]));

    let rate = metric(haul.soups_per_second());
    let mut lines = vec![
        ("soups", format!("{} in {} under {}", grouped(haul.soups()), spec.symmetry, spec.rule)),
        ("objects", grouped(total)),
        ("time", format!("{:.3} s, {rate} soups a second", haul.time.as_secs_f64())),
    ];
    if let Some(Find { count, first_soup }) = haul.unsettled {
        lines.insert(2, ("unsettled", format!("{} soups, of which the first is {}", grouped(count), seed(first_soup))));
    }
    if let Some(outcome) = outcome {
        lines.push(("engine", format!("{} on {}", outcome.engine, outcome.hardware)));
        if outcome.engine == "gpu" {
            lines.push((
                "host",
                format!("Its share would allow {} soups a second.", metric(outcome.host_soups_per_second())),
            ));
        }
    }
    [table(&objects, 2), table(&lifespans, 1), labelled(&lines)].join("\n")
}
