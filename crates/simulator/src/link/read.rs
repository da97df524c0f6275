//! Reads a link. Anyone can have written it, so it names no file, and its pattern goes through the readers for files.

use std::collections::BTreeMap;
use std::fmt::Display;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use lifescope_core::colour::Colour;
use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Point, Topology};
use lifescope_core::presentation::{Colouring, Presentation, Speed, ViewRect};
use lifescope_core::text::{grouped, parse_share, parse_sides, parse_whole};
use lifescope_formats::{Preset, parse_rule_and_grid};

use super::{Link, MAX_READ_LENGTH, VERSION};
use crate::source::{Source, SourceKind};

type Parsed<T> = std::result::Result<T, String>;

impl Link {
    /// Gives `None` if `text` does not begin with a link: an address or only a fragment, perhaps in brackets or quotes.
    pub fn find(text: &str) -> Option<Result<Self>> {
        let word = text.split_whitespace().next()?.trim_start_matches(['<', '(', '"', '\'']);
        let (page, fragment) = word.trim_end_matches(['>', ')', '"', '\'', '.', ',']).split_once('#')?;
        let is_link = (page.is_empty() || page.contains("://")) && fragment.starts_with("v=");
        // A link that is taken from a page's source has this in place of `&`.
        is_link.then(|| Self::parse(&fragment.replace("&amp;", "&")))
    }

    fn parse(fragment: &str) -> Result<Self> {
        if fragment.len() > MAX_READ_LENGTH {
            return Err(invalid!("the link has more than {} characters", grouped(MAX_READ_LENGTH)));
        }
        let fields = Fields(form_urlencoded::parse(fragment.as_bytes()).into_owned().collect());
        let version = fields.get("v", parse_whole::<u32>)?.unwrap_or_default();
        if version != VERSION {
            return Err(invalid!("this link has version {version}, and needs another Lifescope than this one"));
        }
        if fields.is_set("ends") && !fields.is_set("end") {
            return Err(invalid!("the link is cut off"));
        }
        Ok(Self { source: fields.source()?, presentation: fields.presentation()? })
    }
}

/// Keys that are not known are passed over, so that later programs can add some.
struct Fields(BTreeMap<String, String>);

impl Fields {
    fn get<T, E: Display>(&self, key: &str, parse: impl Fn(&str) -> std::result::Result<T, E>) -> Result<Option<T>> {
        let parsed = self.0.get(key).map(|text| parse(text)).transpose();
        parsed.map_err(|cause| invalid!("the link's '{key}' is wrong: {cause}"))
    }

    fn is_set(&self, key: &str) -> bool {
        self.0.get(key).is_some_and(|value| value != "0")
    }

    fn source(&self) -> Result<Source> {
        let mut source = Source::new(self.content()?);
        if let Some((rule, grid)) = self.get("rule", parse_rule_and_grid)? {
            source = source.with_rule(rule).with_topology(grid.unwrap_or(Topology::OPEN));
        }
        source.size = source.size.or(self.get("size", parse_sides)?);
        source.generation = self.get("gen", parse_whole)?.unwrap_or(0);
        Ok(source)
    }

    fn content(&self) -> Result<SourceKind> {
        let of_bytes = |bytes: Vec<u8>| SourceKind::Bytes { name: "the link's pattern".into(), bytes: bytes.into() };
        let decode = |text: &str| BASE64_URL_SAFE_NO_PAD.decode(text).map_err(|_| "it is cut off or damaged");
        let seed = self.get("seed", parse_whole)?.unwrap_or(0);
        let contents = [
            self.get("pattern", decode)?.map(of_bytes),
            self.0.get("rle").map(|text| of_bytes(text.clone().into())),
            self.get("preset", Preset::find)?.map(SourceKind::Preset),
            self.get("soup", parse_share)?.map(|density| SourceKind::Soup { density, seed }),
        ];
        contents.into_iter().flatten().next().ok_or_else(|| invalid!("the link has no pattern, so it may be cut off"))
    }

    fn presentation(&self) -> Result<Presentation> {
        Ok(Presentation {
            view_rect: self.get("view", parse_view)?,
            follows: self.is_set("follow"),
            runs: self.is_set("run"),
            speed: self.get("speed", parse_speed)?,
            live: self.get("live", str::parse)?,
            dead: self.get("dead", str::parse)?,
            lines: self.get("lines", str::parse)?,
            colouring: self.get("colouring", parse_colouring)?,
            state_colours: self.get("states", parse_state_colours)?.unwrap_or_default(),
            shows_counts: self.is_set("counts"),
            ..Presentation::default()
        })
    }
}

fn parse_view(text: &str) -> Parsed<ViewRect> {
    let [x, y, span] = Vec::from_iter(text.split('_'))[..] else {
        return Err("expected X_Y_WIDTHxHEIGHT, such as 0_0_80x60".into());
    };
    let view_rect = ViewRect { middle: Point::new(parse_whole(x)?, parse_whole(y)?), span: parse_sides(span)? };
    if view_rect.span.contains(&0) || !Topology::OPEN.extent().contains(view_rect.middle) {
        return Err("it shows nothing of the plane".into());
    }
    Ok(view_rect)
}

fn parse_colouring(text: &str) -> Parsed<Colouring> {
    let colouring = Colouring::ALL.into_iter().find(|colouring| colouring.name().eq_ignore_ascii_case(text));
    colouring.ok_or_else(|| format!("expected one of {}", Colouring::ALL.map(Colouring::name).join(", ")))
}

fn parse_speed(text: &str) -> Parsed<Speed> {
    match text {
        "max" => Ok(Speed::Unlimited),
        "rising" => Ok(Speed::Accelerating),
        _ => match parse_whole(text)? {
            0 => Err("expected at least 1, max or rising".into()),
            rate => Ok(Speed::PerSecond(rate)),
        },
    }
}

fn parse_state_colours(text: &str) -> Parsed<BTreeMap<u8, Colour>> {
    let parse_one = |pair: &str| {
        let (state, colour) = pair.split_once('-').ok_or("expected a state and a colour, such as 2-33ccff")?;
        Ok((parse_whole(state)?, colour.parse::<Colour>().map_err(|error| error.to_string())?))
    };
    text.split('_').map(parse_one).collect()
}
