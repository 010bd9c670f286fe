//! Nsight's numbers, which follow the user's locale and round sizes to decimal kilobytes.

/// A count such as `1,056`, `1.056`, `512.00` or `4,096.00`.
pub fn count(value: &str) -> Option<u64> {
    let whole = match value.rsplit_once(['.', ',']) {
        Some((whole, fraction)) if fraction.len() != 3 => {
            fraction.bytes().all(|digit| digit == b'0').then_some(whole)?
        }
        _ => value,
    };
    let is_separator = |c: char| ".,'’\u{202f} ".contains(c);
    whole.replace(is_separator, "").parse().ok()
}

/// A size in bytes. `98.30 Kbyte` stands for anything from 98,295 to 98,305 bytes, and the
/// roundest of those in binary, 98,304, is the likeliest.
pub fn bytes(unit: &str, value: &str) -> Option<u64> {
    let scale = match unit.split('/').next()? {
        "Kbyte" | "KB" => 1e3,
        "Mbyte" | "MB" => 1e6,
        "byte" | "bytes" | "B" | "" => return count(value),
        _ => return None,
    };
    // A spreadsheet drops trailing zeros, but Nsight printed at least two decimals.
    let decimals = value.split_once(['.', ',']).map_or(0, |(_, fraction)| fraction.len());
    let slack = scale / 10_f64.powi(decimals.clamp(2, 9) as i32) / 2.0;
    let number = value.replace(',', ".").parse::<f64>().ok();
    let printed = (number.filter(|number| (0.0..1e4).contains(number))? * scale).round();
    let (low, high) = ((printed - slack).ceil() as u64, (printed + slack) as u64);
    (0..u32::BITS).rev().map(|bits| high >> bits << bits).find(|&round| round >= low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_in_any_locale() {
        for text in ["4096", "4,096", "4.096", "4'096", "4,096.00", "4.096,00", "4096.000000"] {
            assert_eq!(count(text), Some(4096), "{text}");
        }
        assert_eq!([count("n/a"), count("4.10")], [None, None]);
    }

    #[test]
    fn every_multiple_of_sixteen_bytes_survives_the_rounding() {
        for size in (1008..240_000).step_by(16) {
            let printed = format!("{:.2}", size as f64 / 1000.0);
            assert_eq!(bytes("Kbyte/block", &printed), Some(size));
        }
        assert_eq!(bytes("Kbyte/block", "98,3"), Some(98_304));
        assert_eq!(bytes("Kbyte/block", "1.025000"), Some(1025));
    }
}
