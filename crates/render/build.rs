//! Parses the shader ahead of time, so that the page need not download a parser for WGSL.

use std::{env, error::Error, fs, path::Path};

const SHADER: &str = "src/shader.wgsl";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SHADER}");
    let text = fs::read_to_string(SHADER)?;
    let module = naga::front::wgsl::parse_str(&text)
        .inspect_err(|error| eprintln!("{}", error.emit_to_string_with_path(&text, SHADER)))?;
    let path = Path::new(&env::var("OUT_DIR")?).join("shader.bin");
    Ok(fs::write(path, postcard::to_allocvec(&module)?)?)
}
