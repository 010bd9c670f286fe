//! Code object metadata as YAML, from `llvm-readelf --notes` or the end of an assembly file.

use super::{assembly, metadata};
use crate::{
    figures::Size,
    kernel::StatedKernel,
    text::{Line, Text},
    yaml::{Map, Node},
};

pub fn read(text: &Text) -> Vec<StatedKernel> {
    if text.lines().iter().any(assembly::opens_metadata) {
        return Vec::new();
    }
    kernels(text.lines(), None)
}

/// The kernels of every document. `default_target` serves a document that names none.
pub(super) fn kernels(lines: &[Line], default_target: Option<&str>) -> Vec<StatedKernel> {
    let mut kernels = Vec::new();
    for list in Node::all(lines, "amdhsa.kernels") {
        let (entries, after) = list.items();
        let in_document =
            |line: &&Line| line.text.starts_with("amdhsa.") || line.text.starts_with("- ");
        let target = after
            .iter()
            .take_while(in_document)
            .take_while(|line| !line.text.starts_with("amdhsa.kernels"))
            .find_map(|line| super::target(line.text.strip_prefix("amdhsa.target:")?));
        let target = target.as_deref().or(default_target);
        kernels.extend(entries.iter().filter_map(|entry| metadata::kernel(entry, target)));
    }
    kernels
}

impl metadata::Entry for Map<'_> {
    fn text(&self, key: &str) -> Option<&str> {
        Map::text(*self, key)
    }

    fn number(&self, key: &str) -> Option<u64> {
        match self.get(key)?.text() {
            "true" => Some(1),
            "false" => Some(0),
            _ => Map::number(*self, key),
        }
    }

    fn size(&self, key: &str) -> Option<Size> {
        self.get(key)?.size()
    }
}
