//! Makes a module of one file from each lesson's folder, so that adding the folder is enough.
//! `solutions/` has the same script.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let file = match env!("CARGO_PKG_NAME") {
        "solutions" => "claims.rs",
        _ => "probes.rs",
    };
    let mut modules = Vec::new();
    for folder in fs::read_dir(env::var("CARGO_MANIFEST_DIR")?)? {
        let folder = folder?;
        let (path, id) = (folder.path().join(file), folder.file_name());
        if path.is_file() {
            modules.push(format!("#[path = {path:?}] pub mod l{};\n", id.display()));
        }
    }
    modules.sort();
    let list = Path::new(&env::var("OUT_DIR")?).join("lessons.rs");
    Ok(fs::write(list, modules.concat())?)
}
