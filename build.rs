//! `include_dir!` cannot notice by itself that a scene has been added or changed.

fn main() {
    println!("cargo::rerun-if-changed=scenes");
}
