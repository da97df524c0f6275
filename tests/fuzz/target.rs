//! What `scripts/fuzz` runs: the readers and the rule parser, without the rest of the crate.
#![no_main]
#![allow(dead_code, unused_imports)]

#[path = "../../src/atomic_file.rs"]
mod atomic_file;
#[path = "../../src/destination.rs"]
mod destination;
#[path = "../../src/error.rs"]
mod error;
#[path = "../../src/grid/mod.rs"]
mod grid;
#[path = "../../src/memory.rs"]
mod memory;
#[path = "../../src/names.rs"]
mod names;
#[path = "../../src/numbers.rs"]
mod numbers;
#[path = "../../src/palette.rs"]
mod palette;
#[path = "../../src/pattern/mod.rs"]
mod pattern;
#[path = "../../src/platform/mod.rs"]
mod platform;
#[path = "../../src/rule/mod.rs"]
mod rule;
#[path = "../../src/sorting.rs"]
mod sorting;
#[path = "../../src/text.rs"]
mod text;
#[path = "../../src/threads.rs"]
mod threads;
#[path = "../../src/warning.rs"]
mod warning;

use std::path::Path;
use std::sync::LazyLock;

use pattern::{Header, Reader, Target};

/// Put before every input, which keeps the fuzzer inside one reader. Without it, inputs are rules.
static PREFIX: LazyLock<Option<Vec<u8>>> = LazyLock::new(|| std::fs::read(std::env::var_os("PREFIX_FILE")?).ok());

libfuzzer_sys::fuzz_target!(|input: &[u8]| match &*PREFIX {
    Some(prefix) => _ = read_and_write(&[prefix, input].concat()),
    None => {
        if let Ok((rule, _)) = pattern::parse_rule_and_grid(&String::from_utf8_lossy(input)) {
            assert_eq!(rule.to_string().parse(), Ok(rule));
        }
    }
});

/// Whatever is accepted must also survive being written.
fn read_and_write(file: &[u8]) -> error::Result<()> {
    let reader = Reader::from_bytes("input", file)?;
    let (rule, topology, about) = (reader.rule()?, reader.topology()?, reader.header.about.clone());
    let mut cells = grid::Cells::new();
    reader.read_cells(topology, &rule, &mut |chunk, _| {
        if matches!(&chunk, grid::Contents::Tree(tree) if tree.summary().blocks > 100.0) {
            return Err(error::Error::Cancelled);
        }
        cells.absorb(chunk.into_cells()?);
        if cells.block_count() > 100 { Err(error::Error::Cancelled) } else { Ok(()) }
    })?;
    let position = cells.bounds().map(|bounds| bounds.corner());
    let header = Header { position, ..Header::new(about, &rule, topology, 0, None) };
    for name in ["a.rle", "a.mc"] {
        let mut written = Vec::new();
        Target::for_path(Path::new(name))?.write_contents(&mut written, &header, vec![cells.clone().into()]).unwrap();
        assert_eq!(pattern::Pattern::parse(written).unwrap().cells(), &cells);
    }
    Ok(())
}
