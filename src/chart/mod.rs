//! Charts, described as data and drawn on any plotters backend.

pub mod adaptive;
pub mod estimate;
mod figure;
mod frame;
pub mod lab;
mod marks;
mod pen;
mod plot;
pub mod sparse;
mod theme;
mod ticks;

pub use frame::Frame;
pub use pen::{Align, Surface};
pub use plot::{Axis, Cell, Layer, Mark, Plot, Shape, Ticks};
pub use theme::{Ink, Theme};
