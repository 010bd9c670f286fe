//! The options of the fields that are chosen from a list.

use wavefit_engine::{Api, Figure, Key, Scenario};

#[derive(Clone, PartialEq)]
pub struct Choices {
    /// The value that an empty field stands for.
    pub default: String,
    /// Values with their titles.
    pub options: Vec<(String, String)>,
}

pub fn choices(key: Key, scenario: &Scenario) -> Option<Choices> {
    let titled = |default: &str, options: &[(&str, &str)]| Choices {
        default: default.into(),
        options: options.iter().map(|&(value, title)| (value.into(), title.into())).collect(),
    };
    let numbers = |default: u32, values: &[u32]| {
        let options = values.iter().map(|value| (value.to_string(), value.to_string())).collect();
        (values.len() > 1).then(|| Choices { default: default.to_string(), options })
    };
    Some(match key {
        Key::Api => {
            let options: Vec<_> = Api::ALL.iter().map(|api| (api.name(), api.title())).collect();
            titled(Scenario::new(scenario.device).api().name(), &options)
        }
        Key::Wave => {
            let hardware = scenario.hardware();
            numbers(hardware[Figure::Wave], hardware.wave_widths())?
        }
        Key::Grf => numbers(128, scenario.hardware().grf_modes())?,
        Key::Mode => titled("wgp", &[("wgp", "WGP"), ("cu", "CU")]),
        Key::Mapping => titled(
            "",
            &[
                ("", "One element each"),
                ("folded", "Folded into rows"),
                ("stride", "Grid-stride loop"),
            ],
        ),
        Key::OptIn => titled("", &[("", "Taken as done"), ("1", "Yes"), ("0", "No")]),
        Key::NonUniform | Key::EmptyRange => {
            titled("", &[("", "As usual for this GPU"), ("1", "Yes"), ("0", "No")])
        }
        Key::Portable => titled(
            "",
            &[
                ("", "The usual limits"),
                ("vulkan1.0", "Any Vulkan 1.0 to 1.3 device"),
                ("vulkan1.4", "Any Vulkan 1.4 device"),
                ("webgpu", "WebGPU's defaults"),
                ("webgpu-compat", "WebGPU's compatibility mode"),
            ],
        ),
        _ => return None,
    })
}
