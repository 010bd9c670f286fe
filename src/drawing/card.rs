//! The headline as a picture, for places that allow no frames.

use wavefit_engine::text::percent;
use wavefit_engine::{Report, Scenario};

use super::{Anchor::Start, Drawing, Ink};
use crate::summary;
use crate::widgets::or_unknown;

const WIDTH: f64 = 680.0;
const MARGIN: f64 = 20.0;

pub fn draw(scenario: &Scenario, report: &Report) -> Drawing {
    let (verdict, capacity) = (summary::verdict(report), summary::capacity_sentence(report));
    let mut drawing = Drawing::new(WIDTH, 0.0, format!("{verdict} {capacity}"));
    let name = scenario.name.as_deref().map(|name| name.chars().take(40).collect());
    let local = scenario.local.map(|local| format!("{}s of {local}", report.terms.group));
    let subject: Vec<String> =
        [name, Some(scenario.device.name().into()), Some(report.api.title().into()), local]
            .into_iter()
            .flatten()
            .collect();
    drawing.text((MARGIN, 26.0), Start, Ink::Muted, r#"font-size="12""#, &subject.join(" · "));
    drawing.text(
        (MARGIN, 74.0),
        Start,
        Ink::Text,
        r#"font-size="40" font-weight="700""#,
        &or_unknown(report.occupancy.map(percent)),
    );
    drawing.label((MARGIN, 92.0), Start, "occupancy");
    drawing.text((170.0, 56.0), Start, Ink::Text, r#"font-size="14" font-weight="600""#, &verdict);
    for (line, y) in wrap(&capacity, 68).iter().zip([76.0, 94.0]) {
        drawing.text((170.0, y), Start, Ink::Text, r#"font-size="13""#, line);
    }
    drawing.line(&[(MARGIN, 106.0), (WIDTH - MARGIN, 106.0)], 1.0, Ink::Rule);
    for (column, (_, value, caption)) in (0..).zip(summary::counts(report)) {
        let x = MARGIN + 162.0 * f64::from(column);
        drawing.text(
            (x, 130.0),
            Start,
            Ink::Text,
            r#"font-size="16" font-weight="700""#,
            &or_unknown(value),
        );
        drawing.label((x, 147.0), Start, &caption);
    }
    drawing.height = 166.0;
    let remarks = report.problems.iter().map(|problem| &problem.message).chain(&report.caveats);
    for line in remarks.flat_map(|remark| wrap(&remark.replace('`', ""), 108)) {
        drawing.label((MARGIN, drawing.height + 4.0), Start, &line);
        drawing.height += 16.0;
    }
    drawing
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width => *line = format!("{line} {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}
