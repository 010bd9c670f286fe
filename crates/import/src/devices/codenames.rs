//! The chip names that Mesa and ocloc print in place of a target.

const CODENAMES: &[(&str, &[&str])] = &[
    ("gfx900", &["vega10"]),
    ("gfx902", &["raven"]),
    ("gfx904", &["vega12"]),
    ("gfx906", &["vega20"]),
    ("gfx909", &["raven2"]),
    ("gfx90c", &["renoir"]),
    ("gfx1010", &["navi10"]),
    ("gfx1011", &["navi12"]),
    ("gfx1012", &["navi14"]),
    ("gfx1030", &["navi21", "sienna_cichlid"]),
    ("gfx1031", &["navi22", "navy_flounder"]),
    ("gfx1032", &["navi23", "dimgrey_cavefish"]),
    ("gfx1033", &["vangogh"]),
    ("gfx1034", &["navi24", "beige_goby"]),
    ("gfx1035", &["rembrandt", "yellow_carp"]),
    ("gfx1036", &["raphael_mendocino"]),
    ("gfx1100", &["navi31"]),
    ("gfx1101", &["navi32"]),
    ("gfx1102", &["navi33"]),
    ("gfx1103", &["phoenix", "phoenix2", "gfx1103_r1", "gfx1103_r2"]),
    ("gen9", &["skl", "kbl", "cfl", "whl", "aml", "cml"]),
    ("gen11", &["icl", "icllp"]),
    ("xe-lp", &["tgl", "tgllp", "rkl", "adl", "rpl", "dg1"]),
    ("xe-hpg", &["dg2", "acm", "ats"]),
    ("xe-lpg", &["mtl", "arl"]),
    ("xe-hpc", &["pvc"]),
    ("xe2-lpg", &["lnl"]),
    ("xe2-hpg", &["bmg"]),
    ("xe3", &["ptl"]),
];

pub fn architecture(codename: &str) -> Option<&'static str> {
    let is_listed = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(codename));
    CODENAMES.iter().find(|(_, names)| is_listed(names)).map(|&(architecture, _)| architecture)
}
