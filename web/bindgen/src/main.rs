//! `nqueens-bindgen MODULE.wasm FOLDER` writes the module with its JavaScript and TypeScript bindings.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: nqueens-bindgen MODULE.wasm FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    Ok(bindgen.input_path(module).web(true)?.typescript(true).remove_name_section(true).generate(folder)?)
}
