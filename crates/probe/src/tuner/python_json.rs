//! Parses what Kernel Tuner writes, which is not always JSON.

use serde::de::DeserializeOwned;

/// Accepts Python's non-finite numbers, as `null`, and the cache file of a run that did not end.
pub fn parse<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    let text = without_non_finite(text.trim_start_matches('\u{feff}').trim_end());
    serde_json::from_str(&text).or_else(|error| {
        // A cache grows by one line for each configuration, and a crash may cut the last one short.
        let whole_lines = text.rsplit_once('\n').map_or("", |(whole, _)| whole.trim_end());
        let close = |(open, braces): (&str, &str)| [open.trim_end_matches(','), braces].concat();
        [(&*text, "}"), (&text, "}}"), (whole_lines, "}}")]
            .into_iter()
            .filter(|_| !error.is_data())
            .find_map(|repair| serde_json::from_str(&close(repair)).ok())
            .ok_or(error)
    })
}

fn without_non_finite(mut rest: &str) -> String {
    let mut json = String::with_capacity(rest.len());
    while !rest.is_empty() {
        let (bare, quoted) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
        if bare.contains(['N', 'I']) {
            let words = ["-Infinity", "Infinity", "NaN"].into_iter();
            json += &words.fold(bare.to_owned(), |bare, word| bare.replace(word, "null"));
        } else {
            json += bare;
        }
        let (string, after) = quoted.split_at(string_len(quoted));
        json += string;
        rest = after;
    }
    json
}

/// The length of the string literal that `text` starts with, quotes included.
fn string_len(text: &str) -> usize {
    let mut escaped = false;
    let closing = text.bytes().skip(1).position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    closing.map_or(text.len(), |inside| inside + 2)
}
