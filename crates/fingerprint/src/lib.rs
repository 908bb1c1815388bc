//! Tells builds apart by their sources, since two builds of one version may give different results.

use std::path::Path;
use std::{env, fs, io};

use proc_macro::{Literal, TokenStream, TokenTree};

/// A `u64` hash of the calling crate's Rust and RON files, less its `tests` folders.
///
/// It is never stale: an edit to any file that the crate uses compiles the crate again.
#[proc_macro]
pub fn of_sources(_: TokenStream) -> TokenStream {
    let folder = env::var_os("CARGO_MANIFEST_DIR").expect("cargo names the crate's folder");
    let hash = mix_in(Path::new(&folder), 0xcbf2_9ce4_8422_2325).expect("the sources can be read");
    TokenTree::from(Literal::u64_suffixed(hash)).into()
}

/// FNV-1a, which unlike the standard hasher is the same in every Rust and on every system.
fn mix_in(path: &Path, hash: u64) -> io::Result<u64> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| !path.ends_with("tests") && !path.ends_with("target"));
        paths.sort();
        return paths.iter().try_fold(hash, |hash, path| mix_in(path, hash));
    }
    if !path.extension().is_some_and(|ending| ending == "rs" || ending == "ron") {
        return Ok(hash);
    }
    let bytes = fs::read(path)?.into_iter().filter(|&byte| byte != b'\r');
    Ok(bytes.fold(hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)))
}
