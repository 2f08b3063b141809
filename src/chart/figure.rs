//! A chart that stands alone: with its title, as SVG, or as a table.

use plotters::prelude::{DrawingBackend, SVGBackend};

use super::pen::{Pen, shortened};
use super::{Align, Axis, Ink, Mark, Plot, Surface, Ticks};
use crate::export::{Cell, Sheet};
use crate::series::calendar::iso_time;

const MARGIN: f64 = 14.0;
const TITLE: f64 = 26.0;
/// Backends draw on whole pixels, so an SVG is drawn this many times too large, and scaled back.
const SVG_RATIO: f64 = 4.0;
/// plotters divides an SVG's font sizes by this.
const SVG_TYPE: f64 = 1.24;

impl Surface {
    /// With room for a title and a margin around a chart of this size.
    pub fn framed(self) -> Self {
        Self { width: self.width + 2.0 * MARGIN, height: self.height + 2.0 * MARGIN + TITLE, ..self }
    }
}

impl Axis {
    fn cell(&self, value: f64) -> Cell {
        match &self.ticks {
            Ticks::Time if value.is_finite() => iso_time(value.floor()).into(),
            Ticks::Names(names) => names
                .get(value as usize)
                .map_or(String::new(), |name| name.split('\t').next().unwrap_or_default().to_owned())
                .into(),
            _ => value.into(),
        }
    }

    fn heading(&self, usual: &str) -> String {
        if self.ticks == Ticks::Time {
            "date"
        } else if self.label.is_empty() {
            usual
        } else {
            &self.label
        }
        .to_owned()
    }
}

impl Plot {
    /// The chart at the size of `surface`, on a backend of the size of [`Surface::framed`].
    pub fn draw_titled<B: DrawingBackend>(&self, backend: &mut B, surface: Surface, title: &str) {
        self.draw_figure(Pen::new(backend, surface), title);
    }

    fn draw_figure<B: DrawingBackend>(&self, mut pen: Pen<B>, title: &str) {
        let whole = pen.surface.framed();
        pen.rectangle((0.0, 0.0), (whole.width, whole.height), Ink::Paper, 1.0);
        pen.origin = (MARGIN, MARGIN + TITLE);
        pen.type_scale *= 1.25;
        pen.text(&shortened(title, pen.surface.width / 1.25), (0.0, 8.0 - TITLE), Align::Left, Ink::Text);
        pen.type_scale /= 1.25;
        self.draw_with(&mut pen);
    }

    pub fn to_svg(&self, surface: Surface, title: &str) -> String {
        let (surface, mut svg) = (Surface { ratio: SVG_RATIO, ..surface }, String::new());
        let whole = surface.framed();
        let (width, height) = ((whole.width * SVG_RATIO) as u32, (whole.height * SVG_RATIO) as u32);
        {
            let mut backend = SVGBackend::with_string(&mut svg, (width, height));
            self.draw_figure(Pen { type_scale: SVG_TYPE, ..Pen::new(&mut backend, surface) }, title);
        }
        let shown = format!(r#"width="{:.0}" height="{:.0}""#, whole.width, whole.height);
        svg.replacen(&format!(r#"width="{width}" height="{height}""#), &shown, 1)
    }

    /// The first `most` points of each layer, for those who cannot see the chart or want its numbers.
    pub fn to_sheet(&self, most: usize) -> Sheet {
        let mut sheet =
            Sheet::new(["series".to_owned(), self.x.heading("x"), self.y.heading("y"), "shade".to_owned()]);
        let mut add = |name: &str, points: &mut dyn Iterator<Item = ((f64, f64), f64)>| {
            let row = |((x, y), shade): ((f64, f64), f64)| {
                vec![name.into(), self.x.cell(x), self.y.cell(y), shade.into()]
            };
            sheet.rows.extend(points.take(most).map(row));
        };
        for layer in self.layers.iter().rev().filter(|layer| !matches!(layer.ink, Ink::Paper | Ink::Grid)) {
            let name = layer.name.as_deref().unwrap_or("values");
            match &layer.mark {
                Mark::Band { low, high } => {
                    add(&format!("{name}, lower"), &mut low.points().map(|point| (point, f64::NAN)));
                    add(&format!("{name}, upper"), &mut high.points().map(|point| (point, f64::NAN)));
                }
                Mark::Cells(cells) => {
                    add(
                        &format!("{name}, from"),
                        &mut cells.iter().map(|cell| ((cell.x.start, cell.y.start), cell.strength)),
                    );
                    add(
                        &format!("{name}, to"),
                        &mut cells.iter().map(|cell| ((cell.x.end, cell.y.end), cell.strength)),
                    );
                }
                Mark::Label { .. } => {}
                mark => add(
                    name,
                    &mut mark
                        .extent()
                        .filter(|point| !point.0.is_nan() || matches!(mark, Mark::Horizontal(_)))
                        .map(|point| (point, f64::NAN)),
                ),
            }
        }
        if !self.layers.iter().any(
            |layer| matches!(&layer.mark, Mark::Cells(cells) if cells.iter().any(|cell| cell.strength < 1.0)),
        ) {
            sheet.header.pop();
            sheet.rows.iter_mut().for_each(|row| drop(row.pop()));
        }
        sheet
    }
}
