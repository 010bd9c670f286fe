//! The tools that list devices, and the search for a listed device in the catalog.

pub mod clinfo;
pub mod codenames;
pub mod device_query;
pub mod identify;
pub mod rocminfo;
pub mod vulkaninfo;
