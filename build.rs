//! Names the build by a checksum of the code that counts, so that a stored result says exactly what computed it.

use std::env;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut checksum = crc32fast::Hasher::new();
    for folder in ["shaders", "src"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() && path.extension().is_some_and(|ending| ending == "rs" || ending == "wgsl") {
                checksum.update(&std::fs::read(path)?);
            }
        }
    }
    let faults = if env::var_os("CARGO_FEATURE_FAULTS").is_some() { " with faults" } else { "" };
    println!("cargo::rustc-env=NQUEENS_BUILD={:08x} {}{faults}", checksum.finalize(), env::var("TARGET")?);
    Ok(())
}
