//! Makes a link.

use std::io::Cursor;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use form_urlencoded::Serializer;
use lifescope_core::colour::Colour;
use lifescope_core::error::{Error, ProgressFn, Result, invalid};
use lifescope_core::files::WriteError;
use lifescope_core::presentation::{Presentation, Speed, ViewRect};
use lifescope_core::text::grouped;
use lifescope_engine::Universe;
use lifescope_formats::{Metadata, Target};

use super::{MAX_LENGTH, VERSION};
use crate::source::{DEFAULT_SIZE, Source, SourceKind, header_for, write_cells};

/// More cells than this are not tried as RLE, which may take long to find that they do not fit.
const MAX_POPULATION_AS_RLE: u128 = 1_000_000;

type Fields<'a> = Serializer<'a, String>;

/// This is what a link is made of.
pub struct LinkSubject<'a> {
    pub universe: &'a mut Universe,
    pub metadata: &'a Metadata,
    /// If stepping this gives the universe, the link can name it in place of holding the cells.
    pub origin: Option<&'a Source>,
}

/// Any fragment that `page` has is dropped.
pub fn address_of(page: &str, fragment: &str) -> String {
    let page = page.split('#').next().unwrap_or_default().trim();
    format!("{}#{fragment}", page.replace(char::is_whitespace, "%20"))
}

/// Fails if the pattern is too large for a link.
pub(crate) fn fragment_for(
    subject: LinkSubject,
    presentation: &Presentation,
    on_progress: ProgressFn,
) -> Result<String> {
    let mut fields = Serializer::new(String::new());
    fields.append_pair("v", &VERSION.to_string());
    add_presentation(&mut fields, presentation);
    // The pattern comes last, so that a long link that is cut off is refused, and does not open in part.
    if !add_origin(&mut fields, &subject) {
        let LinkSubject { universe, metadata, .. } = subject;
        let Metadata { name, author, comments, script_area, .. } = metadata.clone();
        let brief = Metadata { name, author, ..Metadata::default() };
        let whole = Metadata { comments, script_area, ..brief.clone() };
        let mut file = smallest_file(universe, &whole, on_progress);
        // Long comments give way to the cells.
        if whole != brief && !file.as_ref().is_ok_and(|file| file.len() < MAX_LENGTH * 2 / 3) {
            file = smallest_file(universe, &brief, on_progress);
        }
        fields.append_pair("pattern", &BASE64_URL_SAFE_NO_PAD.encode(file?));
    }
    Some(fields.finish()).filter(|fragment| fragment.len() <= MAX_LENGTH).ok_or_else(too_large)
}

fn too_large() -> Error {
    invalid!(
        "This pattern is too large for a link, which has at most {} characters. Save it as a file, and send that.",
        grouped(MAX_LENGTH)
    )
}

fn add_presentation(fields: &mut Fields, presentation: &Presentation) {
    let digits = |colour: Colour| colour.to_string().replace('#', "");
    let view =
        |ViewRect { middle, span: [across, down] }: ViewRect| format!("{}_{}_{across}x{down}", middle.x, middle.y);
    let speed = |speed: Speed| match speed {
        Speed::PerSecond(rate) => rate.to_string(),
        Speed::Unlimited => "max".into(),
        Speed::Accelerating => "rising".into(),
    };

    let states = presentation.state_colours.iter().map(|(state, &colour)| format!("{state}-{}", digits(colour)));
    let values = [
        ("view", presentation.view_rect.map(view)),
        ("follow", presentation.follows.then(|| "1".into())),
        ("run", presentation.runs.then(|| "1".into())),
        ("counts", presentation.shows_counts.then(|| "1".into())),
        ("speed", presentation.speed.map(speed)),
        ("live", presentation.live.map(digits)),
        ("dead", presentation.dead.map(digits)),
        ("lines", presentation.lines.map(digits)),
        ("colouring", presentation.colouring.map(|colouring| colouring.name().into())),
        ("states", states.reduce(|all, next| format!("{all}_{next}"))),
    ];
    fields.extend_pairs(values.into_iter().filter_map(|(key, value)| Some((key, value?))));
}

/// Returns whether the subject is a soup or a preset that could be named.
fn add_origin(fields: &mut Fields, LinkSubject { universe, origin, .. }: &LinkSubject) -> bool {
    // Only a pattern can carry a rule file.
    let Some(origin) = origin.filter(|_| universe.rule().definition().is_none()) else { return false };
    let [width, height] = origin.size.unwrap_or(DEFAULT_SIZE);
    let content = match origin.content {
        SourceKind::Preset(preset) => vec![("preset", preset.name.to_owned())],
        SourceKind::Soup { density, seed } => {
            vec![("size", format!("{width}x{height}")), ("seed", seed.to_string()), ("soup", density.to_string())]
        }
        _ => return false,
    };
    // A part of a number or of a name could pass for the whole.
    fields.append_pair("ends", "1");
    fields.append_pair("rule", &universe.rule_and_grid());
    fields.append_pair("gen", &universe.generation().to_string());
    fields.extend_pairs(content).append_pair("end", "1");
    true
}

/// Compressed RLE suits a small or sparse pattern, and a snapshot a dense one or a tree.
fn smallest_file(universe: &mut Universe, metadata: &Metadata, on_progress: ProgressFn) -> Result<Vec<u8>> {
    let is_few = universe.census()?.population <= MAX_POPULATION_AS_RLE;
    let mut files = Vec::new();
    for name in is_few.then_some("a.rle.gz").into_iter().chain(["a.lifescope"]) {
        let target = Target::for_path(Path::new(name))?;
        let header = header_for(universe, metadata)?;
        // Writing fails as soon as this is full, however large the universe is.
        let mut room = Cursor::new(Box::<[u8]>::from(vec![0; MAX_LENGTH]));
        match write_cells(universe, &header, target, &mut room, on_progress) {
            Ok(()) => files.push(room.get_ref()[..room.position() as usize].to_vec()),
            Err(WriteError::Output(_) | WriteError::Source(Error::TooLarge(_))) => {}
            Err(WriteError::Source(error)) => return Err(error),
        }
    }
    files.into_iter().min_by_key(Vec::len).ok_or_else(too_large)
}
