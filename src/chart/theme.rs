use plotters::style::RGBColor;
use serde::{Deserialize, Serialize};

pub(super) const FONT: &str = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Theme {
    Light,
    Dark,
}

/// What a colour is for. The theme says which it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ink {
    Paper,
    Text,
    Muted,
    Faint,
    Grid,
    Accent,
    /// One of several things compared.
    Series(usize),
}

/// After Okabe and Ito's palette for colour-blind readers; its blue is the accent.
const SERIES: [[u32; 2]; 6] = [
    [0xd55e00, 0xff9752],
    [0x00896b, 0x3fcfa6],
    [0xb5548c, 0xe69cc6],
    [0xa87b00, 0xe8cf4f],
    [0x3d9bd1, 0xa5dcfb],
    [0x6b5b95, 0xb3a5e0],
];

impl Theme {
    /// The first five are also in the style sheet.
    pub(super) fn colour(self, ink: Ink) -> RGBColor {
        let pair = match ink {
            Ink::Paper => [0xffffff, 0x16191d],
            Ink::Text => [0x1b1f24, 0xe9ebee],
            Ink::Muted => [0x5d6671, 0x9da6b1],
            Ink::Grid => [0xe6e8eb, 0x2b3037],
            Ink::Accent => [0x0b5fb0, 0x6cb2f5],
            Ink::Faint => [0xa9b0b9, 0x646d78],
            Ink::Series(index) => SERIES[index % SERIES.len()],
        };
        let [_, red, green, blue] = u32::to_be_bytes(pair[usize::from(self == Self::Dark)]);
        RGBColor(red, green, blue)
    }

    pub fn css(self, ink: Ink) -> String {
        let RGBColor(red, green, blue) = self.colour(ink);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}
