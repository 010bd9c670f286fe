//! Prints the code for a launch: `cargo run --example code 'device=a100&local=256&global=1000'`.

use wavefit_engine::{LinkError, Scenario, snippets};

fn main() -> Result<(), LinkError> {
    let scenario = Scenario::from_link(&std::env::args().nth(1).unwrap_or_default())?;
    for snippet in snippets(&scenario) {
        println!("// == {}\n{}", snippet.title, snippet.code);
    }
    Ok(())
}
