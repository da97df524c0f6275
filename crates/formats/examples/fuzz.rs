//! What `scripts/fuzz` runs: the readers and the rule parser. By itself, it runs one input again from standard input.
#![cfg_attr(fuzzing, no_main)]
use std::path::Path;
use std::sync::LazyLock;

use lifescope_core::error::{Error, Result};
use lifescope_core::grid::{CellData, Cells};
use lifescope_formats::{Header, Pattern, Reader, Target, parse_rule_and_grid};

/// Put before every input, which keeps the fuzzer inside one reader. Without it, inputs are rules.
static PREFIX: LazyLock<Option<Vec<u8>>> = LazyLock::new(|| std::fs::read(std::env::var_os("PREFIX_FILE")?).ok());

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|input: &[u8]| check(input));

#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    let mut input = Vec::new();
    std::io::copy(&mut std::io::stdin(), &mut input)?;
    check(&input);
    Ok(())
}

fn check(input: &[u8]) {
    if let Some(prefix) = &*PREFIX {
        _ = read_and_write(&[prefix, input].concat());
    } else if let Ok((rule, _)) = parse_rule_and_grid(&String::from_utf8_lossy(input)) {
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
}

/// Whatever is accepted must also survive being written.
fn read_and_write(file: &[u8]) -> Result<()> {
    let reader = Reader::from_bytes("input", file)?;
    let (rule, topology, metadata) = (reader.rule()?, reader.topology()?, reader.header.metadata.clone());
    let mut cells = Cells::new();
    reader.read_cells(topology, &rule, &mut |chunk, _| {
        if matches!(&chunk, CellData::Tree(tree) if tree.summary().blocks > 100.0) {
            return Err(Error::Cancelled);
        }
        cells.absorb(chunk.into_cells()?);
        if cells.block_count() > 100 { Err(Error::Cancelled) } else { Ok(()) }
    })?;
    let position = cells.bounds().map(|bounds| bounds.corner());
    let header = Header { position, ..Header::new(metadata, &rule, topology, 0, None) };
    for name in ["a.rle", "a.mc"] {
        let mut written = Vec::new();
        Target::for_path(Path::new(name))?.write_contents(&mut written, &header, vec![cells.clone().into()]).unwrap();
        assert_eq!(Pattern::parse(written).unwrap().cells(), &cells);
    }
    Ok(())
}
