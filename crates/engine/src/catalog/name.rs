//! What is left of a GPU's name once its spelling is set aside. The build script shares it.

const BRAND_WORDS: [&str; 14] = [
    "nvidia", "geforce", "tesla", "amd", "ati", "radeon", "instinct", "intel", "apple", "arm",
    "qualcomm", "graphics", "r", "tm",
];

/// Lower-case letters and digits, without brand words: `Intel(R) Arc(TM) A770` is `arca770`.
pub fn essence(name: &str) -> String {
    words(name).filter(|word| !BRAND_WORDS.contains(&word.as_str())).collect()
}

pub fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_ascii_lowercase)
}
