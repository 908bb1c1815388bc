//! `include_dir!` cannot notice by itself that a scene or a lesson has been added or changed.

fn main() {
    println!("cargo::rerun-if-changed=scenes");
    println!("cargo::rerun-if-changed=lessons");
}
