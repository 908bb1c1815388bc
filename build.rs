//! Watches the embedded scenes, and gives the program a fingerprint of the sources behind its results.

use std::path::Path;
use std::{fs, io};

/// A change to any of these may change a run's figures.
const SOURCES: [&str; 6] =
    ["assets", "src/analysis", "src/geometry", "src/model", "src/scene", "src/sim"];

fn main() -> io::Result<()> {
    // `include_dir!` cannot notice by itself that a scene has been added.
    println!("cargo::rerun-if-changed=scenes");
    let mut hash = 0xcbf2_9ce4_8422_2325;
    for folder in SOURCES {
        println!("cargo::rerun-if-changed={folder}");
        hash = mix_in(Path::new(folder), hash)?;
    }
    println!("cargo::rustc-env=THRONG_BUILD={hash:016x}");
    Ok(())
}

/// FNV-1a, which unlike the standard hasher is the same in every Rust and on every system.
fn mix_in(path: &Path, hash: u64) -> io::Result<u64> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        return paths.iter().try_fold(hash, |hash, path| mix_in(path, hash));
    }
    if !path.extension().is_some_and(|ending| ending == "rs" || ending == "ron") {
        return Ok(hash);
    }
    let bytes = fs::read(path)?.into_iter().filter(|&byte| byte != b'\r');
    Ok(bytes.fold(hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)))
}
