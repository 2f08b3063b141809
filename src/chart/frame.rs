//! A plot's axes, legend and margins.

use std::ops::Range;

use plotters::prelude::DrawingBackend;

use super::pen::{Pen, Point, shortened, text_width};
use super::ticks::Tick;
use super::{Align, Axis, Ink, Layer, Mark, Plot, Surface, Ticks};

const LINE: f64 = 18.0;
const SWATCH: f64 = 18.0;
/// Charts that share a time axis line up as long as their labels fit in this.
const USUAL_MARGIN: f64 = 46.0;

/// From data to pixels along one axis, and back.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruler {
    pub data: Range<f64>,
    pub pixels: Range<f64>,
    is_log: bool,
}

impl Ruler {
    fn bent(&self, value: f64) -> f64 {
        if self.is_log { value.max(f64::MIN_POSITIVE).ln() } else { value }
    }

    /// Values past either end are put on it.
    pub fn pixel(&self, value: f64) -> f64 {
        let (start, end) = (self.bent(self.data.start), self.bent(self.data.end));
        let share = ((self.bent(value) - start) / (end - start)).clamp(0.0, 1.0);
        self.pixels.start + share * (self.pixels.end - self.pixels.start)
    }

    pub fn share(&self, pixel: f64) -> f64 {
        (pixel - self.pixels.start) / (self.pixels.end - self.pixels.start)
    }

    pub fn value(&self, pixel: f64) -> f64 {
        let (start, end) = (self.bent(self.data.start), self.bent(self.data.end));
        let bent = start + self.share(pixel).clamp(0.0, 1.0) * (end - start);
        if self.is_log { bent.exp() } else { bent }
    }
}

/// Where a plot's data landed.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub x: Ruler,
    pub y: Ruler,
}

impl Frame {
    pub(super) fn point(&self, (x, y): Point) -> Point {
        (self.x.pixel(x), self.y.pixel(y))
    }
}

impl Axis {
    fn range_around(&self, values: impl Iterator<Item = f64>) -> Range<f64> {
        if let Some(range) = self.range.clone().filter(|range| range.start < range.end) {
            return range;
        }
        let is_log = self.ticks == Ticks::Log;
        let bent =
            values.map(|value| if is_log { value.ln() } else { value }).filter(|value| value.is_finite());
        let (low, high) = bent
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (value.min(low), value.max(high)));
        let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
        let margin =
            if high - low > 1e-13 * high.abs() { 0.05 * (high - low) } else { (0.05 * high.abs()).max(0.5) };
        if is_log { (low - margin).exp()..(high + margin).exp() } else { low - margin..high + margin }
    }
}

impl Plot {
    /// Type, lines and margins are drawn `by` times their usual size.
    pub fn draw_magnified<B: DrawingBackend>(&self, backend: &mut B, surface: Surface, by: f64) -> Frame {
        let surface = Surface {
            width: surface.width / by,
            height: surface.height / by,
            ratio: surface.ratio * by,
            ..surface
        };
        let mut frame = self.draw_with(&mut Pen::new(backend, surface));
        for pixels in [&mut frame.x.pixels, &mut frame.y.pixels] {
            *pixels = pixels.start * by..pixels.end * by;
        }
        frame
    }

    pub(super) fn draw_with<B: DrawingBackend>(&self, pen: &mut Pen<B>) -> Frame {
        let Surface { width, height, ratio, .. } = pen.surface;
        let framed = |layer: &&Layer| layer.is_framed;
        let x_range = self.x.range_around(
            self.layers.iter().filter(framed).flat_map(|layer| layer.mark.extent()).map(|point| point.0),
        );
        let columns = (width * ratio.min(2.0)) as usize;
        let thinned = |layer: &Layer| Layer {
            mark: layer.mark.thinned(&x_range, columns, self.x.ticks != Ticks::Log),
            ..layer.clone()
        };
        let layers: Vec<Layer> = self.layers.iter().map(thinned).collect();
        let y_range = self.y.range_around(
            layers.iter().filter(framed).flat_map(|layer| layer.mark.extent()).map(|point| point.1),
        );

        let top = self.draw_legend(pen) + if self.y.ticks == Ticks::Hidden { 1.0 } else { 8.0 };
        let below = match (&self.x.ticks, &self.y.ticks) {
            (Ticks::Hidden, Ticks::Hidden) => 1.0,
            (Ticks::Hidden, _) => 7.0,
            _ => LINE + 4.0,
        };
        let bottom = height - below - if self.x.label.is_empty() { 0.0 } else { LINE - 2.0 };
        let mut y_ticks = self.y.ticks.within(&y_range, ((bottom - top) / 42.0).max(3.5));
        for (_, label) in &mut y_ticks {
            let (name, tail) = label
                .rsplit_once('\t')
                .map_or((label.as_str(), String::new()), |(name, tail)| (name, format!("  {tail}")));
            *label = shortened(name, 0.42 * width - text_width(&tail)) + &tail;
        }
        let widest = y_ticks.iter().map(|(_, label)| text_width(label) + 10.0).fold(USUAL_MARGIN, f64::max);
        let (left, right) = if self.y.ticks == Ticks::Hidden { (0.0, width) } else { (widest, width - 6.0) };
        let y_pixels = if matches!(self.y.ticks, Ticks::Names(_)) { top..bottom } else { bottom..top };
        let frame = Frame {
            x: Ruler {
                data: x_range,
                pixels: left..right.max(left + 1.0),
                is_log: self.x.ticks == Ticks::Log,
            },
            y: Ruler { data: y_range, pixels: y_pixels, is_log: self.y.ticks == Ticks::Log },
        };
        self.draw_axes(pen, &frame, &y_ticks, bottom);
        layers.iter().for_each(|layer| layer.draw(pen, &frame));
        frame
    }

    /// The y axis's label and the named layers, wrapped. Returns where they end.
    fn draw_legend<B: DrawingBackend>(&self, pen: &mut Pen<B>) -> f64 {
        let width = pen.surface.width;
        let named = self
            .layers
            .iter()
            .rev()
            .filter_map(|layer| Some((layer, shortened(layer.name.as_ref()?, width - 2.0 * SWATCH))));
        let (mut x, mut bottom) = (f64::INFINITY, 0.0);
        for (layer, name) in named {
            let needed = SWATCH + 5.0 + text_width(&name);
            if x + needed > width - 20.0 {
                (x, bottom) = (1.0, bottom + LINE);
            }
            let middle = bottom - LINE / 2.0;
            layer.draw_swatch(pen, x..x + SWATCH, middle);
            pen.text(&name, (x + SWATCH + 5.0, middle), Align::Left, Ink::Text);
            x += needed + 14.0;
        }
        if !self.y.label.is_empty() {
            bottom += LINE + if bottom > 0.0 { 4.0 } else { 0.0 };
            pen.text(&shortened(&self.y.label, width), (0.0, bottom - LINE / 2.0), Align::Left, Ink::Muted);
        }
        bottom
    }

    fn draw_axes<B: DrawingBackend>(&self, pen: &mut Pen<B>, frame: &Frame, y_ticks: &[Tick], bottom: f64) {
        let Range { start: left, end: right } = frame.x.pixels;
        let rule = |ink| Mark::Horizontal(0.0).inked(ink);
        for (place, label) in y_ticks {
            let y = frame.y.pixel(*place);
            let ink = if matches!(self.y.ticks, Ticks::Names(_)) { Ink::Text } else { Ink::Muted };
            pen.line(&[(left, y), (right, y)], &rule(Ink::Grid));
            pen.text(label, (left - 7.0, y), Align::Right, ink);
        }
        if self.x.ticks == Ticks::Hidden {
            return;
        }
        pen.line(&[(left, bottom), (right, bottom)], &rule(Ink::Faint));
        let mut free_from = f64::NEG_INFINITY;
        for (place, label) in self.x.ticks.within(&frame.x.data, (right - left) / 58.0) {
            let (x, half) = (frame.x.pixel(place), text_width(&label) / 2.0);
            let middle = x.min(pen.surface.width - half).max(half);
            if middle - half >= free_from {
                pen.line(&[(x, bottom), (x, bottom + 3.0)], &rule(Ink::Faint));
                pen.text(&label, (middle, bottom + 13.0), Align::Centre, Ink::Muted);
                free_from = middle + half + 6.0;
            }
        }
        let label = shortened(&self.x.label, pen.surface.width);
        pen.text(&label, (right, bottom + 12.0 + LINE), Align::Right, Ink::Muted);
    }
}
