//! Small pieces that several panels share. They take and return `AnyView` and boxed closures, so
//! that each is compiled once, however many places use it.

mod controls;
mod markup;
mod pictures;
mod reactive;

pub use controls::*;
pub use markup::*;
pub use pictures::*;
pub use reactive::*;
