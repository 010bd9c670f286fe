//! `data/schema.toml`: the figures and traits that hardware can have.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::{Result, camel_case};

pub type Figures = IndexMap<String, u32>;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    Nvidia,
    Gcn,
    TeraScale,
    Intel,
    Apple,
    Mali,
    Adreno,
    Generic,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Schema {
    figures: IndexMap<String, Figure>,
    traits: IndexMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Figure {
    label: String,
    #[serde(default)]
    of: Vec<Family>,
    #[serde(default)]
    optional: Vec<Family>,
    #[serde(default)]
    least: u32,
    most: u32,
    resource: Option<String>,
}

impl Schema {
    /// Every figure in the schema's order, with 0 for those left out.
    pub fn complete(&self, family: Family, given: &Figures) -> Result<Vec<u32>> {
        for (key, value) in given {
            let figure = (self.figures.get(key)).ok_or(format!("unknown figure `{key}`"))?;
            let optional = figure.optional.contains(&family);
            if !optional && !figure.of.contains(&family) {
                return Err(format!("{family:?} has no figure `{key}`").into());
            }
            if !((figure.least..=figure.most).contains(value) || optional && *value == 0) {
                return Err(format!("`{key}` = {value} is out of range").into());
            }
        }
        let value = |(key, figure): (&String, &Figure)| match given.get(key) {
            None if figure.of.contains(&family) => Err(format!("`{key}` is missing").into()),
            value => Ok(value.copied().unwrap_or(0)),
        };
        self.figures.iter().map(value).collect()
    }

    pub fn figure_bits<'a>(&self, keys: impl Iterator<Item = &'a String>) -> Result<u64> {
        bits(&self.figures, keys)
    }

    pub fn trait_bits(&self, keys: &[String]) -> Result<u64> {
        bits(&self.traits, keys.iter())
    }

    pub fn to_rust(&self) -> String {
        let (mut variants, mut all, mut specs, mut traits) =
            <(String, String, String, String)>::default();
        for (key, figure) in &self.figures {
            let Figure { label, least, most, .. } = figure;
            let variant = camel_case(key);
            let families: Vec<_> = (figure.of.iter().chain(&figure.optional))
                .map(|family| format!("Family::{family:?}"))
                .collect();
            let families = families.join(", ");
            let resource = (figure.resource.as_deref())
                .map_or("None".into(), |name| format!("Some(Resource::{})", camel_case(name)));
            variants += &format!("/// {label}.\n{variant},\n");
            all += &format!("Figure::{variant},");
            specs += &format!(
                "Spec {{ key: \"hw_{key}\", label: {label:?}, least: {least}, most: {most}, \
                 families: &[{families}], resource: {resource} }},\n"
            );
        }
        for (key, meaning) in &self.traits {
            traits += &format!("/// {meaning}\n{},\n", camel_case(key));
        }
        let count = self.figures.len();
        format!(
            "/// One number in a GPU's description. A link can override each.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            #[non_exhaustive]
            pub enum Figure {{ {variants} }}
            pub(crate) const FIGURE_COUNT: usize = {count};
            static FIGURES: [Figure; FIGURE_COUNT] = [{all}];
            static SPECS: [Spec; FIGURE_COUNT] = [{specs}];
            #[derive(Clone, Copy)]
            pub(crate) enum Trait {{ {traits} }}"
        )
    }
}

fn bits<'a, T>(known: &IndexMap<String, T>, keys: impl Iterator<Item = &'a String>) -> Result<u64> {
    keys.map(|key| known.get_index_of(key).ok_or(format!("unknown name `{key}`")))
        .try_fold(0, |bits, index| Ok(bits | 1 << index?))
}
