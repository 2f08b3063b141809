//! Drawing in CSS pixels, snapped to the backend's own so that lines are crisp at any ratio.

use plotters::prelude::{Color, DrawingBackend, FontDesc, FontFamily, FontStyle, ShapeStyle};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use serde::{Deserialize, Serialize};

use super::theme::FONT;
use super::{Ink, Layer, Theme};

pub(super) type Point = (f64, f64);

pub(super) const TEXT_SIZE: f64 = 11.5;
const DASH: [f64; 2] = [5.0, 3.0];
/// A longer line is too jagged for dashes to show.
const LONGEST_DASHED: f64 = 12_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// What a chart is drawn on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub width: f64,
    pub height: f64,
    /// The backend's pixels to one of `width` or `height`.
    pub ratio: f64,
    pub theme: Theme,
}

pub(super) struct Pen<'a, B> {
    pub backend: &'a mut B,
    pub surface: Surface,
    /// Where the surface's top left lies on the backend.
    pub origin: Point,
    pub type_scale: f64,
}

/// A close enough guess, since measuring would need a page.
pub(super) fn text_width(text: &str) -> f64 {
    let ems = |letter: char| match letter {
        'i' | 'l' | 'j' | 't' | 'f' | 'r' | ' ' | '.' | ',' | '(' | ')' | '[' | ']' => 0.34,
        'm' | 'w' | 'M' | 'W' | '\u{2e80}'.. => 0.95,
        'A'..='Z' => 0.68,
        _ => 0.6,
    };
    TEXT_SIZE * text.chars().map(ems).sum::<f64>()
}

pub(super) fn shortened(text: &str, width: f64) -> String {
    if text_width(text) <= width {
        return text.to_owned();
    }
    let ends = text.char_indices().map(|(end, _)| end);
    let end = ends.take_while(|&end| text_width(&text[..end]) + TEXT_SIZE <= width).last().unwrap_or(0);
    format!("{}…", text[..end].trim_end())
}

// A backend fails only when its canvas is gone, and then there is nobody to tell.
impl<'a, B: DrawingBackend> Pen<'a, B> {
    pub fn new(backend: &'a mut B, surface: Surface) -> Self {
        Self { backend, surface, origin: (0.0, 0.0), type_scale: 1.0 }
    }

    fn pixel(&self, (x, y): Point) -> (i32, i32) {
        let (x, y) = (x + self.origin.0, y + self.origin.1);
        ((x * self.surface.ratio).round() as i32, (y * self.surface.ratio).round() as i32)
    }

    fn pixels(&self, length: f64) -> u32 {
        ((length * self.surface.ratio).round() as u32).max(1)
    }

    fn style(&self, ink: Ink, opacity: f64, width: f64) -> ShapeStyle {
        self.surface.theme.colour(ink).mix(opacity).stroke_width(self.pixels(width))
    }

    pub fn rectangle(&mut self, corner: Point, opposite: Point, ink: Ink, opacity: f64) {
        let (a, b) = (self.pixel(corner), self.pixel(opposite));
        let from = (a.0.min(b.0), a.1.min(b.1));
        let to = (a.0.max(b.0).max(from.0 + 1), a.1.max(b.1).max(from.1 + 1));
        self.backend.draw_rect(from, to, &self.style(ink, opacity, 0.0), true).ok();
    }

    pub fn polygon(&mut self, points: impl Iterator<Item = Point>, layer: &Layer) {
        let pixels: Vec<_> = points.map(|point| self.pixel(point)).collect();
        self.backend.fill_polygon(pixels, &self.style(layer.ink, layer.opacity, 0.0)).ok();
    }

    pub fn circle(&mut self, centre: Point, layer: &Layer, is_filled: bool) {
        let style = self.style(layer.ink, layer.opacity, 1.3);
        self.backend.draw_circle(self.pixel(centre), self.pixels(layer.width), &style, is_filled).ok();
    }

    pub fn line(&mut self, points: &[Point], layer: &Layer) {
        let length = |pair: &[Point]| (pair[1].0 - pair[0].0).hypot(pair[1].1 - pair[0].1);
        if !layer.is_dashed || points.windows(2).map(length).sum::<f64>() > LONGEST_DASHED {
            return self.solid_line(points, layer);
        }
        let (mut dash, mut phase) = (Vec::from_iter(points.first().copied()), 0);
        let mut left = DASH[0];
        for pair in points.windows(2) {
            let (whole, mut done) = (length(pair), 0.0);
            while whole - done > left {
                done += left;
                let between = |a: f64, b: f64| a + (b - a) * done / whole;
                dash.push((between(pair[0].0, pair[1].0), between(pair[0].1, pair[1].1)));
                if phase == 0 {
                    self.solid_line(&dash, layer);
                }
                dash.drain(..dash.len() - 1);
                phase = 1 - phase;
                left = DASH[phase];
            }
            left -= whole - done;
            dash.push(pair[1]);
        }
        if phase == 0 {
            self.solid_line(&dash, layer);
        }
    }

    fn solid_line(&mut self, points: &[Point], layer: &Layer) {
        let style = self.style(layer.ink, layer.opacity, layer.width);
        let mut pixels: Vec<_> = points.iter().map(|&point| self.pixel(point)).collect();
        pixels.dedup();
        let is_square = pixels.windows(2).all(|pair| pair[0].0 == pair[1].0 || pair[0].1 == pair[1].1);
        // A stroke of odd width straddles pixels, and a wide one with many joins is slow to paint.
        if !is_square || layer.opacity < 1.0 || (style.stroke_width.is_multiple_of(2) && pixels.len() < 400) {
            self.backend.draw_path(pixels, &style).ok();
            return;
        }
        let (before, after) = (style.stroke_width as i32 / 2, style.stroke_width.div_ceil(2) as i32);
        for pair in pixels.windows(2) {
            let (from, to) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
            self.backend
                .draw_rect((from.0 - before, from.1 - before), (to.0 + after, to.1 + after), &style, true)
                .ok();
        }
    }

    /// `at` is level with the middle of the text.
    pub fn text(&mut self, text: &str, at: Point, align: Align, ink: Ink) {
        let side = match align {
            Align::Left => HPos::Left,
            Align::Centre => HPos::Center,
            Align::Right => HPos::Right,
        };
        let font = FontDesc::new(
            FontFamily::Name(FONT),
            TEXT_SIZE * self.type_scale * self.surface.ratio,
            FontStyle::Normal,
        );
        let style = font.color(&self.surface.theme.colour(ink)).pos(Pos::new(side, VPos::Center));
        // XML has no way to write a control character.
        self.backend.draw_text(&text.replace(char::is_control, " "), &style, self.pixel(at)).ok();
    }
}
