//! Numbers and sizes as people type them.

use std::ops::RangeInclusive;

use crate::extent::Extent;
use crate::text::number;

/// A value, or why the text is not one.
pub(super) type Parsed<T> = Result<T, String>;

const TOO_LARGE: &str = "Too large: a number can be at most 2^64.";

/// `48K`, `48 KiB`, `2^30`, `1<<20`, `1_000`, `1,048,576`, `0x100`, `1e6` or `48*1024`.
pub(super) fn whole(text: &str, range: RangeInclusive<u32>) -> Parsed<u32> {
    let text = text.to_ascii_lowercase().replace("**", "^");
    let value = text.split(['*', '×']).try_fold(1, |product: u128, factor| {
        product.checked_mul(scalar(factor)?).ok_or(TOO_LARGE.to_owned())
    })?;
    u32::try_from(value).ok().filter(|value| range.contains(value)).ok_or_else(|| {
        format!(
            "{} is out of range: give {} to {}.",
            number(value),
            number(*range.start()),
            number(*range.end())
        )
    })
}

/// What to make of `128,128`, which is also a number with a thousands separator.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Commas {
    /// No group is large enough for the other reading.
    SeparateAxes,
    MayBeThousands,
}

/// `256`, `16x16`, `16 × 16`, `16,16`, `(16, 16, 1)` or `dim3(16, 16)`.
pub(super) fn extent(text: &str, commas: Commas) -> Parsed<Extent> {
    let text = text.to_ascii_lowercase().replace("**", "^");
    let bracketed = (text.trim_start_matches("dim3").trim().strip_prefix(['(', '{', '[']))
        .and_then(|inner| inner.strip_suffix([')', '}', ']']));
    let inner = bracketed.unwrap_or(&text).trim().trim_end_matches(',');
    let mut parts = split_at_times(inner);
    if parts.len() == 1 {
        parts = split_list(inner, if bracketed.is_some() { Commas::SeparateAxes } else { commas })?;
    }
    if parts.len() > Extent::MOST_AXES {
        return Err(too_many_axes(parts.len()));
    }
    let could_be_billions = |part: &&&str| {
        part.trim().strip_suffix('b').is_some_and(|number| {
            number.trim().bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        })
    };
    if let Some(part) = parts.iter().find(could_be_billions) {
        return Err(format!(
            "“{}” is not a count. For billions, type 2e9 or the like.",
            part.trim()
        ));
    }
    let axes = parts.into_iter().map(scalar).collect::<Parsed<Vec<_>>>()?;
    Extent::new(&axes).ok_or("Too large: the axes multiply to 2^128 or more.".into())
}

pub(super) fn too_many_axes(axes: usize) -> String {
    format!("That is {axes} axes, and a launch has at most 3.")
}

/// Splits at `x`, `×` and `*`. The `x` of `0x100` stays, but `16x0x4` has three axes.
fn split_at_times(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (at, sign) in text.match_indices(['x', '×', '*']) {
        let before = &text[start..at];
        let opens_number = match before.strip_suffix('0') {
            Some("") => !text[..start].ends_with('x') || text.starts_with("0x"),
            Some(lead) => lead.ends_with([' ', ',']),
            None => false,
        };
        let is_hex = sign == "x"
            && opens_number
            && text[at + 1..].starts_with(|c: char| c.is_ascii_hexdigit());
        if !is_hex {
            parts.push(before);
            start = at + sign.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

fn split_list(text: &str, commas: Commas) -> Parsed<Vec<&str>> {
    if text.contains(';') {
        return Ok(text.split(';').collect());
    }
    if text.contains(", ") {
        return Ok(text.split(", ").collect());
    }
    let parts: Vec<&str> = if text.contains(',') {
        text.split(',').collect()
    } else if text.split_whitespace().all(is_digits) {
        text.split_whitespace().collect()
    } else {
        vec![text]
    };
    if parts.len() < 2 || !is_thousands(&parts) {
        return Ok(if parts.is_empty() { vec![text] } else { parts });
    }
    if parts.len() > 3 || parts[1..].iter().any(|part| part.starts_with('0')) {
        return Ok(vec![text]);
    }
    match commas {
        Commas::SeparateAxes => Ok(parts),
        Commas::MayBeThousands => Err(format!(
            "This could be the one number {} or the size {}. Type the one you mean.",
            parts.concat(),
            parts.join("x"),
        )),
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_thousands(parts: &[&str]) -> bool {
    parts.iter().all(|part| is_digits(part))
        && parts[0].len() <= 3
        && !parts[0].starts_with('0')
        && parts[1..].iter().all(|part| part.len() == 3)
}

fn scalar(text: &str) -> Parsed<u128> {
    let power = |base: u128, exponent: &str| {
        Ok::<_, String>(u32::try_from(literal(exponent)?).ok().and_then(|n| base.checked_pow(n)))
    };
    let value = if let Some((value, shift)) = text.split_once("<<") {
        let value = literal(value)?;
        power(2, shift)?.and_then(|scale| scale.checked_mul(value))
    } else if let Some((base, exponent)) = text.split_once('^') {
        power(literal(base)?, exponent)?
    } else {
        Some(literal(text)?)
    };
    value.filter(|&value| value <= Extent::LONGEST_AXIS).ok_or(TOO_LARGE.into())
}

fn literal(text: &str) -> Parsed<u128> {
    let text = text.trim();
    let unreadable = || match text.chars().next() {
        None => "A number is missing.".to_owned(),
        Some('-' | '−') => format!("“{text}” is negative."),
        _ => format!("“{text}” is not a number. Try 256, 48K, 2^20 or 0x100."),
    };
    let plain = text.replace(['_', '\''], "");
    if let Some(hex) = plain.strip_prefix("0x") {
        let is_hex = !hex.is_empty() && hex.bytes().all(|byte| byte.is_ascii_hexdigit());
        return if is_hex {
            u128::from_str_radix(hex, 16).or(Err(TOO_LARGE.into()))
        } else {
            Err(unreadable())
        };
    }

    let (digits, suffix) =
        plain.split_at(plain.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(plain.len()));
    let scale = scale_of(suffix).ok_or_else(unreadable)?;
    let (integer, fraction) = digits.trim().split_once('.').unwrap_or((digits.trim(), ""));
    let groups: Vec<&str> = integer.split(|c: char| c == ',' || c.is_whitespace()).collect();
    let digits = groups.concat() + fraction;
    if !is_digits(&digits) || groups.len() > 1 && !is_thousands(&groups) {
        return Err(unreadable());
    }
    if scale == 1 && fraction.len() == 3 {
        return Err(format!(
            "“{text}” could be a fraction or {digits}. Type a whole number without the point."
        ));
    }
    let scaled = digits.parse::<u128>().ok().and_then(|value| value.checked_mul(scale));
    let (scaled, divisor) =
        scaled.zip(10_u128.checked_pow(fraction.len() as u32)).ok_or(TOO_LARGE)?;
    if !scaled.is_multiple_of(divisor) {
        return Err(format!("“{text}” is not a whole number."));
    }
    Ok(scaled / divisor)
}

/// K is 1024 with or without its `i`, as it is in every GPU manual.
fn scale_of(suffix: &str) -> Option<u128> {
    if let Some(exponent) = suffix.strip_prefix('e') {
        return Some(10_u128.saturating_pow(exponent.parse().ok()?));
    }
    let prefix =
        ["bytes", "byte", "ib", "b", "i"].iter().find_map(|unit| suffix.strip_suffix(unit));
    match prefix.unwrap_or(suffix) {
        "" | "u" | "ul" | "ull" => Some(1),
        "k" => Some(1 << 10),
        "m" => Some(1 << 20),
        "g" => Some(1 << 30),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::{Commas::*, *};

    #[test]
    fn numbers_in_every_spelling() {
        for text in [
            "49152",
            "48K",
            "48 KiB",
            "48kB",
            "49,152",
            "49 152",
            "49_152",
            "0xC000",
            "48*1024",
            "3<<14",
            "49152 bytes",
        ] {
            assert_eq!(whole(text, 0..=u32::MAX), Ok(49_152), "{text}");
        }
        for (text, value) in
            [("2^30", 1 << 30), ("2**10", 1024), ("1e6", 1_000_000), ("1.5K", 1536), ("256.0", 256)]
        {
            assert_eq!(whole(text, 0..=u32::MAX), Ok(value), "{text}");
        }
    }

    #[test]
    fn each_refusal_names_its_cause() {
        for (text, cause) in [
            ("-4", "negative"),
            ("12.5", "not a whole number"),
            ("1.024", "could be a fraction or 1024"),
            ("1,5", "not a number"),
            ("many", "not a number"),
            ("0x", "not a number"),
            ("2^", "missing"),
            ("2^65", "2^64"),
            ("9^9999999999", "2^64"),
            ("1e400", "2^64"),
            ("101", "0 to 100"),
        ] {
            let error = whole(text, 0..=100).unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn sizes_in_every_spelling() {
        let cases: &[(&str, &[u128])] = &[
            ("16x16", &[16, 16]),
            ("16 × 16", &[16, 16]),
            ("16,16", &[16, 16]),
            ("16 16", &[16, 16]),
            ("(16, 16, 1)", &[16, 16, 1]),
            ("dim3(128,128)", &[128, 128]),
            ("128, 128", &[128, 128]),
            ("1920,1080", &[1920, 1080]),
            ("1,920 X 1,080", &[1920, 1080]),
            ("1,048,576", &[1 << 20]),
            ("20,000", &[20_000]),
            ("4,294,967,296", &[1 << 32]),
            ("2^64", &[1 << 64]),
            ("4K x 2^10", &[4096, 1024]),
            ("0x100", &[256]),
            ("0x10x0x20", &[16, 32]),
            ("0x10, 0x20", &[16, 32]),
            ("10x100", &[10, 100]),
            ("16x0x4", &[16, 0, 4]),
            ("00x100", &[0, 100]),
        ];
        for &(text, axes) in cases {
            assert_eq!(extent(text, MayBeThousands).expect(text).axes(), axes, "{text}");
        }
    }

    #[test]
    fn an_ambiguous_size_shows_both_readings() {
        let error = extent("128,128", MayBeThousands).unwrap_err();
        assert!(error.contains("128128") && error.contains("128x128"), "{error}");
        assert_eq!(extent("128,128", SeparateAxes).unwrap().axes(), [128, 128]);
        assert_eq!(extent("1,024", SeparateAxes).unwrap().axes(), [1024]);
    }
}
