//! A drawing as a file, which has to say by itself what it shows.

use wavefit_engine::Scenario;

use super::{Anchor, Drawing};
use crate::{browser, summary};

/// A label's mean width, generously.
const CHARACTER_WIDTH: f64 = 6.2;

pub fn save(name: &str, mut drawing: Drawing, scenario: &Scenario) {
    for line in wrap(&summary::subject(scenario), (drawing.width / CHARACTER_WIDTH) as usize) {
        drawing.label((drawing.width / 2.0, drawing.height + 12.0), Anchor::Middle, &line);
        drawing.height += 16.0;
    }
    drawing.height += 4.0;
    browser::download(&format!("wavefit-{name}.svg"), "image/svg+xml", &drawing.svg());
}

pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width => *line = format!("{line} {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}
