//! The cases and the reference solutions are compiled in, so a change to them must rebuild.

fn main() {
    println!("cargo::rerun-if-changed=cases");
    println!("cargo::rerun-if-changed=reference");
}
