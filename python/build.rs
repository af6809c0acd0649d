//! Makes plot.py a module of the package, so that it is written once. maturin takes it from here.

use std::path::Path;

fn main() -> std::io::Result<()> {
    const SCRIPT: &str = "../results/plot.py";
    println!("cargo::rerun-if-changed={SCRIPT}");
    let folder = std::env::var_os("OUT_DIR").expect("cargo sets it");
    std::fs::copy(SCRIPT, Path::new(&folder).join("_plot.py")).map(drop)
}
