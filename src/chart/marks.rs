//! How each kind of mark is cut down to what shows, and drawn.

use std::ops::Range;

use plotters::prelude::DrawingBackend;

use super::pen::{Pen, Point, text_width};
use super::{Align, Frame, Ink, Layer, Mark, Shape};
use crate::analysis::Trace;

/// More dots than this many to a pixel of width are drawn as a line.
const CROWDED: f64 = 1.2;

impl Mark {
    /// The points that an axis has to reach. NaN leaves an axis free.
    pub(super) fn extent(&self) -> Box<dyn Iterator<Item = Point> + '_> {
        match self {
            Self::Line(trace) | Self::Steps(trace) | Self::Dots(trace) => Box::new(trace.points()),
            Self::Spikes { trace, .. } => Box::new(trace.points().chain([(f64::NAN, 0.0)])),
            Self::Band { low, high } => Box::new(low.points().chain(high.points())),
            Self::Scatter(points, _) => Box::new(points.iter().copied()),
            Self::Cells(cells) => Box::new(
                cells.iter().flat_map(|cell| [(cell.x.start, cell.y.start), (cell.x.end, cell.y.end)]),
            ),
            Self::Vertical(x) => Box::new([(*x, f64::NAN)].into_iter()),
            Self::Horizontal(y) => Box::new([(f64::NAN, *y)].into_iter()),
            Self::Label { x, y, .. } => Box::new([(*x, y.unwrap_or(f64::NAN))].into_iter()),
        }
    }

    /// What lies within `span` and, on an even axis, only the extremes of each of `columns`.
    pub(super) fn thinned(&self, span: &Range<f64>, columns: usize, is_even: bool) -> Self {
        let line = |trace: &Trace| thinned_line(trace, span, columns);
        let steps = |trace: &Trace| thinned_steps(trace, span, columns);
        match self {
            _ if !is_even => self.clone(),
            Self::Line(trace) => Self::Line(line(trace)),
            Self::Dots(trace) => Self::Dots(line(trace)),
            Self::Spikes { trace, cutoff } => Self::Spikes { trace: line(trace), cutoff: *cutoff },
            Self::Steps(trace) => Self::Steps(steps(trace)),
            Self::Band { low, high } => Self::Band { low: steps(low), high: steps(high) },
            _ => self.clone(),
        }
    }
}

/// The places of the lowest and the highest value. They are gaps only if all are.
fn extremes(values: &[f64]) -> [usize; 2] {
    let first = values.iter().position(|value| !value.is_nan()).unwrap_or(0);
    let (mut places, mut low, mut high) = ([first; 2], values[first], values[first]);
    // The page is compiled for size, which leaves an iterator's calls in the loop.
    let mut place = first;
    while place < values.len() {
        let value = values[place];
        if value < low {
            (places[0], low) = (place, value);
        }
        if value > high {
            (places[1], high) = (place, value);
        }
        place += 1;
    }
    places
}

/// Each column keeps its lowest and highest point, in order.
fn thinned_line(trace: &Trace, span: &Range<f64>, columns: usize) -> Trace {
    let kept = trace.columns(span, columns).flat_map(|(x, y)| {
        let [low, high] = extremes(y);
        [low.min(high), low.max(high)]
            .map(|place| (x[place], y[place]))
            .into_iter()
            .take(1 + usize::from(low != high))
    });
    kept.collect()
}

/// Each column keeps its lowest and highest level, and the one that it ends on.
fn thinned_steps(trace: &Trace, span: &Range<f64>, columns: usize) -> Trace {
    let kept = trace.columns(span, columns).flat_map(|(x, y)| {
        let ([low, high], last) = (extremes(y).map(|place| y[place]), y[y.len() - 1]);
        let passed = [low, high].into_iter().filter(move |&level| low < high && level != last);
        passed.chain([last]).map(|level| (x[0], level))
    });
    kept.collect()
}

fn corners(trace: &Trace, frame: &Frame) -> Vec<Point> {
    let treads = trace.points().zip(trace.x.iter().skip(1));
    treads
        .flat_map(|((from, level), &to)| [(from, level), (to, level)])
        .map(|point| frame.point(point))
        .collect()
}

/// A line's pixels, with the points beyond each side slid along it to that side.
fn clipped(trace: &Trace, frame: &Frame) -> Vec<Point> {
    let mut points: Vec<Point> = trace.points().collect();
    if let Some(last) = points.len().checked_sub(1).filter(|&last| last > 0) {
        for (outer, inner) in [(0, 1), (last, last - 1)] {
            let ((x, y), (inner_x, inner_y)) = (points[outer], points[inner]);
            let edge = x.clamp(frame.x.data.start, frame.x.data.end);
            if edge != x {
                points[outer] = (edge, y + (inner_y - y) * (edge - x) / (inner_x - x));
            }
        }
    }
    points.into_iter().map(|point| if point.1.is_nan() { point } else { frame.point(point) }).collect()
}

impl Layer {
    pub(super) fn draw<B: DrawingBackend>(&self, pen: &mut Pen<B>, frame: &Frame) {
        let (across, down) = (&frame.x.pixels, &frame.y.pixels);
        let shows =
            |point: &Point| (frame.x.data.start..=frame.x.data.end).contains(&point.0) && !point.1.is_nan();
        match &self.mark {
            Mark::Line(trace) => {
                clipped(trace, frame).split(|point| point.1.is_nan()).for_each(|part| pen.line(part, self))
            }
            Mark::Steps(trace) => pen.line(&corners(trace, frame), self),
            Mark::Dots(trace) => {
                let crowding = trace.x.len() as f64 / (across.end - across.start);
                let dot =
                    self.clone().sized((self.width * (1.15 - crowding)).clamp(1.2, self.width.max(1.2)));
                if crowding > CROWDED {
                    let points: Vec<Point> =
                        trace.points().filter(shows).map(|point| frame.point(point)).collect();
                    pen.line(&points, &self.clone().sized(0.0).faded(0.6 * self.opacity));
                } else {
                    trace.points().filter(shows).for_each(|point| pen.circle(frame.point(point), &dot, true));
                }
            }
            Mark::Band { low, high } => pen
                .polygon(corners(high, frame).into_iter().chain(corners(low, frame).into_iter().rev()), self),
            Mark::Spikes { trace, cutoff } => {
                let zero = frame.y.pixel(0.0);
                let tall =
                    trace.points().filter(shows).filter(|point| point.1.abs() >= cutoff * (1.0 - 1e-9));
                // One outline for all the bars is far quicker than a rectangle each.
                let bar = (0.6 * (across.end - across.start) / trace.x.len() as f64)
                    .clamp(1.0 / pen.surface.ratio, 6.0);
                let outline = |(x, y): Point| [(x, zero), (x, y), (x + bar, y), (x + bar, zero)];
                pen.polygon(tall.map(|point| frame.point(point)).flat_map(outline), self);
            }
            Mark::Scatter(points, shape) => {
                let is_placed = |point: &&Point| self.is_framed || shows(point);
                points
                    .iter()
                    .filter(is_placed)
                    .for_each(|&point| self.draw_shape(pen, frame.point(point), *shape));
            }
            Mark::Cells(cells) => {
                for cell in cells
                    .iter()
                    .filter(|cell| cell.x.end > frame.x.data.start && cell.x.start < frame.x.data.end)
                {
                    let (from, to) =
                        (frame.point((cell.x.start, cell.y.start)), frame.point((cell.x.end, cell.y.end)));
                    pen.rectangle(from, to, self.ink, self.opacity * cell.strength);
                }
            }
            Mark::Vertical(x) => {
                pen.line(&[(frame.x.pixel(*x), down.start), (frame.x.pixel(*x), down.end)], self)
            }
            Mark::Horizontal(y) => {
                pen.line(&[(across.start, frame.y.pixel(*y)), (across.end, frame.y.pixel(*y))], self)
            }
            Mark::Label { x, y, text, align } => {
                let (x, y) =
                    (frame.x.pixel(*x), y.map_or(down.start.min(down.end) - 2.0, |y| frame.y.pixel(y)));
                let (x, align) = match align {
                    Align::Left if x + 8.0 + text_width(text) <= pen.surface.width => (x + 8.0, Align::Left),
                    Align::Left | Align::Right => (x - 8.0, Align::Right),
                    Align::Centre => (x, Align::Centre),
                };
                pen.text(text, (x, y), align, self.ink);
            }
        }
    }

    fn draw_shape<B: DrawingBackend>(&self, pen: &mut Pen<B>, (x, y): Point, shape: Shape) {
        match shape {
            Shape::Disc => pen.circle((x, y), self, true),
            Shape::Ring => {
                pen.circle(
                    (x, y),
                    &Layer { ink: Ink::Paper, name: None, mark: Mark::Vertical(0.0), ..*self },
                    true,
                );
                pen.circle((x, y), self, false);
            }
            Shape::Cross => {
                let (stroke, reach) = (Mark::Vertical(0.0).inked(self.ink).sized(1.6), self.width);
                pen.line(&[(x - reach, y - reach), (x + reach, y + reach)], &stroke);
                pen.line(&[(x - reach, y + reach), (x + reach, y - reach)], &stroke);
            }
        }
    }

    pub(super) fn draw_swatch<B: DrawingBackend>(&self, pen: &mut Pen<B>, across: Range<f64>, y: f64) {
        let middle = (across.start.midpoint(across.end), y);
        match self.mark {
            Mark::Dots(_) => pen.circle(middle, self, true),
            Mark::Scatter(_, shape) => self.draw_shape(pen, middle, shape),
            Mark::Band { .. } | Mark::Cells(_) | Mark::Spikes { .. } => {
                pen.rectangle((across.start, y - 5.0), (across.end, y + 5.0), self.ink, self.opacity);
            }
            _ => pen.line(&[(across.start, y), (across.end, y)], self),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_thinned_as_it_would_be_point_by_point() {
        let value = |i: u32| {
            if i.is_multiple_of(7) || (300..420).contains(&i) { f64::NAN } else { f64::from(i * i).sin() }
        };
        let line: Trace = (0..1000).map(|i| (f64::from(i), value(i))).collect();
        for (span, columns) in [(0.0..999.0, 30), (250.5..600.0, 11), (10.0..40.0, 500), (2000.0..3000.0, 5)]
        {
            let (ours, plain) =
                (thinned_line(&line, &span, columns), Trace::thinned(line.around(&span), span, columns));
            assert_eq!(ours.y, plain.y);
            assert!(ours.points().zip(plain.points()).all(|(a, b)| a.0 == b.0 || a.1.is_nan()));
        }
    }

    #[test]
    fn the_last_edge_ends_the_last_step() {
        let steps = Trace { x: vec![0.0, 1.0, 2.0].into(), y: vec![5.0, 6.0].into() };
        let kept: Vec<Point> = thinned_steps(&steps, &(0.0..2.0), 100).points().collect();
        assert_eq!(kept, [(0.0, 5.0), (1.0, 6.0), (2.0, 6.0)]);
    }

    #[test]
    fn thinned_steps_leave_a_column_at_its_last_level() {
        let steps: Trace = [(0.0, 1.0), (0.1, 9.0), (0.2, -9.0), (0.3, 2.0), (50.0, 3.0), (100.0, 3.0)]
            .into_iter()
            .collect();
        let kept: Vec<Point> = thinned_steps(&steps, &(0.0..100.0), 100).points().collect();
        assert_eq!(kept, [(0.0, -9.0), (0.0, 9.0), (0.0, 2.0), (50.0, 3.0), (100.0, 3.0)]);
    }
}
