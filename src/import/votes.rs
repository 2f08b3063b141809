//! The evidence for a decimal mark and for a date order, gathered from a sample and again from the whole file.

use super::cell::date::{self, DateStyle, ORDERS, Stamp};
use super::cell::number;
use super::source::Origin;
use super::{DateOrder, Decimal, Separator};

#[derive(Clone, Debug, Default)]
pub struct DecimalVotes {
    point: u32,
    comma: u32,
    /// Whether a whole number under 1,000 was seen.
    has_whole: bool,
    /// The first cell that is one number with one mark and another with the other, as "1,234" is.
    pub doubtful: Option<String>,
}

impl DecimalVotes {
    pub fn count(&mut self, cell: &str) {
        let unsigned = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
        if !unsigned.iter().any(|byte| matches!(byte, b'.' | b',')) {
            self.has_whole |= matches!(unsigned, [b'1'..=b'9', ..]) && unsigned.len() <= 3;
            return;
        }
        if self.is_more_doubt(cell.as_bytes()) {
            return;
        }
        match [Decimal::Point, Decimal::Comma].map(|mark| number::read(cell, mark).number()) {
            [Some(_), None] => self.point += 1,
            [None, Some(_)] => self.comma += 1,
            [Some(a), Some(b)] if a != b && self.doubtful.is_none() => self.doubtful = Some(cell.to_owned()),
            _ => {}
        }
    }

    /// Whether a cell is one more like "1,234", which fits either mark.
    #[inline(always)]
    pub fn is_more_doubt(&self, cell: &[u8]) -> bool {
        self.doubtful.is_some()
            && matches!(
                cell.strip_prefix(b"-").unwrap_or(cell),
                [b'1'..=b'9', rest @ .., b'.' | b',', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9']
                    if rest.len() <= 2
            )
    }

    /// Whether more votes are not worth their time.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.point.abs_diff(self.comma) >= 100
    }

    /// Whether the choice of mark makes any difference.
    pub fn has_marks(&self) -> bool {
        self.point + self.comma > 0 || self.doubtful.is_some()
    }

    pub fn winner(&self) -> Option<Decimal> {
        (self.point != self.comma).then_some(if self.point > self.comma {
            Decimal::Point
        } else {
            Decimal::Comma
        })
    }
}

/// The decimal mark of each column.
pub struct Decimals {
    pub columns: Vec<Decimal>,
    /// The mark of the columns that have no evidence of their own.
    pub usual: Decimal,
    /// A cell that the other mark would change, if nothing in the file rules that mark out.
    pub doubtful: Option<String>,
}

impl Decimals {
    pub fn choose(columns: &[&DecimalVotes], asked: Option<Decimal>, origin: &Origin) -> Self {
        let fixed = |usual, doubtful| Self { columns: vec![usual; columns.len()], usual, doubtful };
        let separator = match (asked, origin) {
            (Some(asked), _) => return fixed(asked, None),
            (None, Origin::Sheet { decimal, doubtful, .. }) => return fixed(*decimal, doubtful.clone()),
            (None, &Origin::Text { separator, .. }) => separator,
        };
        let backing = |mark| columns.iter().filter(|votes| votes.winner() == Some(mark)).count();
        let (points, commas) = (backing(Decimal::Point), backing(Decimal::Comma));
        if points + commas > 0 {
            let usual = if commas > points { Decimal::Comma } else { Decimal::Point };
            return Self {
                columns: columns.iter().map(|votes| votes.winner().unwrap_or(usual)).collect(),
                usual,
                doubtful: None,
            };
        }
        let doubtful = columns.iter().find_map(|votes| votes.doubtful.clone());
        // Among "987" and "1.012", the mark groups thousands: decimals would not always number three.
        let is_grouping = columns.iter().any(|votes| votes.has_whole && votes.doubtful.is_some());
        match (doubtful.as_ref().map(|cell| cell.contains(',')), separator) {
            (None, _) | (Some(false), Separator::Comma) => fixed(Decimal::Point, None),
            (Some(false), Separator::Semicolon) if is_grouping => fixed(Decimal::Comma, doubtful),
            (Some(true), Separator::Semicolon) if !is_grouping => fixed(Decimal::Comma, doubtful),
            _ => fixed(Decimal::Point, doubtful),
        }
    }
}

/// How the dates that need an order fare under each.
#[derive(Clone, Debug, Default)]
pub struct OrderVotes {
    failures: [u32; 3],
    /// For each order, the first date that it reads otherwise than the order in use does.
    differences: [Option<String>; 3],
    pub is_needed: bool,
}

impl OrderVotes {
    /// Counts a cell that `style` read as `taken`.
    #[inline]
    pub fn count(&mut self, cell: &str, style: DateStyle, taken: Option<Stamp>) {
        if taken.is_none_or(|stamp| stamp.used_order) {
            self.count_ordered(cell, style, taken);
        }
    }

    fn count_ordered(&mut self, cell: &str, style: DateStyle, taken: Option<Stamp>) {
        // An order that is far behind the one in use need not be tried on dates that read well.
        let limit = self.failures[style.order as usize] + 20;
        let readings = ORDERS.map(|order| match taken {
            _ if order == style.order => Some(taken),
            Some(_) if self.failures[order as usize] > limit => None,
            _ => Some(date::read(cell, style.with_order(order))),
        });
        if readings.iter().all(|reading| reading.flatten().is_none()) {
            return;
        }
        self.is_needed = true;
        for (order, reading) in readings.into_iter().enumerate() {
            match reading {
                Some(None) => self.failures[order] += 1,
                Some(other) if other != taken => {
                    _ = self.differences[order].get_or_insert_with(|| cell.to_owned())
                }
                _ => {}
            }
        }
    }

    /// The orders that fail on the fewest dates.
    pub fn best(&self) -> impl Iterator<Item = DateOrder> {
        let fewest = self.failures.iter().min().copied();
        ORDERS.into_iter().filter(move |&order| Some(self.failures[order as usize]) == fewest)
    }

    /// The orders that fit as well as the one in use, each with a date that it would change.
    pub fn rivals(&self) -> impl Iterator<Item = (DateOrder, &str)> {
        self.best().filter_map(|order| Some((order, self.differences[order as usize].as_deref()?)))
    }
}
