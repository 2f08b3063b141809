//! A written date as a short run of numbers and words, with its clock time set apart.

use super::words::{self, Folded};
use crate::series::calendar::{HOUR, MINUTE, SECOND};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    /// A value, and how many digits it was written with.
    Digits(u32, usize),
    MonthName(u32),
    /// The words or letters that say what a number counts, as "Q" does.
    Quarter,
    Half,
    Month,
    Week,
}

#[derive(Default)]
pub struct Tokens {
    items: [Option<Token>; 6],
    length: usize,
    /// Milliseconds since midnight.
    pub clock: Option<f64>,
    /// Whether the clock time is in a zone other than UTC.
    pub has_zone: bool,
    /// Whether a "T" stands before the clock time.
    is_iso: bool,
    /// What a word for morning or afternoon adds to the twelve-hour time that follows it.
    half_day: Option<f64>,
}

impl Tokens {
    pub fn read(text: &str) -> Option<Self> {
        let mut tokens = Self::default();
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            if first.is_ascii_digit() {
                rest = tokens.take_number(rest)?;
            } else if first.is_alphabetic() {
                let (word, after) = split_word(rest);
                rest = tokens.take_word(word, after)?;
            } else if first.is_whitespace()
                || matches!(first, '-' | '/' | '.' | ',' | '_' | ':' | '\'' | '’' | '–' | '*')
            {
                rest = &rest[first.len_utf8()..];
            } else {
                return None;
            }
        }
        (tokens.half_day.is_none() || tokens.clock.is_some()).then_some(tokens)
    }

    /// The tokens, in an array that `None` pads.
    pub fn items(&self) -> [Option<Token>; 6] {
        self.items
    }

    fn push(&mut self, token: Token) -> Option<()> {
        *self.items.get_mut(self.length)? = Some(token);
        self.length += 1;
        Some(())
    }

    fn take_number<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (value, digits, after) = split_number(text)?;
        let may_be_clock =
            after.starts_with([':', 'h']) || after.trim_start().starts_with(['a', 'p', 'A', 'P']);
        if digits <= 2
            && self.clock.is_none()
            && may_be_clock
            && let Some((clock, after)) = split_clock(text)
        {
            self.clock = Some(self.half_day.map_or(clock, |start| start + clock % (12.0 * HOUR)));
            // "10:00-11:00" is a range.
            let is_range = !self.is_iso && text.len() - after.len() <= 5 && after.starts_with('-');
            let after = self.skip_zone(after);
            self.has_zone &= !is_range;
            return Some(after);
        }
        self.push(Token::Digits(value, digits))?;
        Some(after)
    }

    fn take_word<'a>(&mut self, word: &str, after: &'a str) -> Option<&'a str> {
        const FILLERS: &str = "st nd rd th er eme de del of at a um om kl klo x y yr fy cy d г 年 月 日 年第 第 년 월 일 時 时 分 秒";
        if word == "T" && matches!(self.items, [_, _, Some(_), ..] | [Some(Token::Digits(_, 8)), ..]) {
            self.is_iso = true;
            return self.take_compact_clock(after);
        }
        let folded = Folded::new(word);
        let token = match folded.as_str() {
            "q" | "t" | "k" | "kv" | "qtr" | "quarter" | "quartal" | "kwartaal" | "kvartal" | "trim"
            | "trimestre" | "季度" | "분기" => Token::Quarter,
            "h" | "s" | "half" | "semester" | "semestre" => Token::Half,
            "m" | "mm" => Token::Month,
            "w" | "wk" | "week" | "kw" | "woche" | "semaine" | "semana" => Token::Week,
            "上午" | "午前" | "오전" | "下午" | "午後" | "오후" => {
                self.half_day =
                    Some(if matches!(word, "上午" | "午前" | "오전") { 0.0 } else { 12.0 * HOUR });
                return Some(after);
            }
            // An ordinal, as in "1e kwartaal".
            "e" if after.starts_with(' ') => return Some(after),
            // Provisional, estimated, revised or forecast.
            "p" | "e" | "r" | "f" if after.is_empty() => return Some(after),
            "mon" | "tue" | "wed" | "thu" | "fri" | "sat" | "sun" => return Some(after),
            _ if folded.is_in(FILLERS) => return Some(after),
            _ => match words::month(&folded) {
                Some(month) => Token::MonthName(month),
                None => return folded.is_in(words::WEEKDAYS).then_some(after),
            },
        };
        self.push(token)?;
        Some(after)
    }

    /// After ISO 8601's "T", a clock time may go without its colons.
    fn take_compact_clock<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (value, digits, after) = split_number(text)?;
        if after.starts_with(':') {
            return Some(text);
        }
        self.clock = Some(compact_clock(value, digits)?);
        Some(self.skip_zone(after))
    }

    /// Skips a time zone's name and offset: times are taken as written.
    fn skip_zone<'a>(&mut self, text: &'a str) -> &'a str {
        let mut rest = text.trim_start();
        let (word, after) = split_word(rest);
        let is_zone = word.len() <= 5
            && word.bytes().all(|byte| byte.is_ascii_uppercase())
            && word.ends_with(['Z', 'T', 'C']);
        if is_zone && word != "OCT" && word != "DEC" || word == "Uhr" {
            self.has_zone = !matches!(word, "Z" | "UTC" | "GMT" | "UT" | "Uhr");
            rest = after;
        }
        let Some(offset) = rest.strip_prefix(['+', '-']) else { return rest };
        let after = offset.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':');
        self.has_zone |= offset[..offset.len() - after.len()].contains(|c| matches!(c, '1'..='9'));
        after
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()))
}

#[inline]
pub fn split_number(text: &str) -> Option<(u32, usize, &str)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let value = || text.bytes().take(digits).fold(0, |value, digit| value * 10 + u32::from(digit - b'0'));
    (1..=9).contains(&digits).then(|| (value(), digits, &text[digits..]))
}

/// Milliseconds since midnight. 24:00 is the end of the day.
#[inline]
pub fn clock(hour: u32, minute: u32, second: u32) -> Option<f64> {
    let is_valid = hour < 24 && minute < 60 && second <= 60 || (hour, minute, second) == (24, 0, 0);
    is_valid.then(|| f64::from(hour) * HOUR + f64::from(minute) * MINUTE + f64::from(second) * SECOND)
}

/// A clock time written as hh, hhmm or hhmmss.
pub fn compact_clock(value: u32, digits: usize) -> Option<f64> {
    match digits {
        2 => clock(value, 0, 0),
        4 => clock(value / 100, value % 100, 0),
        6 => clock(value / 10_000, value / 100 % 100, value % 100),
        _ => None,
    }
}

/// The clock time that `text` starts with, and what follows it.
pub fn split_clock(text: &str) -> Option<(f64, &str)> {
    fn pair(text: &str) -> Option<(u32, &str)> {
        split_number(text.strip_prefix([':', 'h'])?)
            .and_then(|(value, digits, rest)| (digits <= 2).then_some((value, rest)))
    }
    let (mut hour, _, after_hour) = split_number(text)?;
    let (minute, rest) = pair(after_hour).unwrap_or((0, after_hour));
    let (second, mut rest) = pair(rest).unwrap_or((0, rest));
    let mut milliseconds = 0.0;
    if let Some(fraction) = rest.strip_prefix(['.', ',']) {
        let digits = fraction.bytes().take_while(u8::is_ascii_digit);
        milliseconds = digits
            .clone()
            .zip([100.0, 10.0, 1.0])
            .map(|(digit, place)| f64::from(digit - b'0') * place)
            .sum();
        rest = &fraction[digits.count()..];
    }
    let trimmed = rest.trim_start();
    let marks = ["am", "pm", "a.m.", "p.m.", "a. m.", "p. m."];
    let half_day = marks.into_iter().filter(|_| !trimmed.is_empty()).find(|mark| {
        trimmed.split_at_checked(mark.len()).is_some_and(|(start, end)| {
            start.eq_ignore_ascii_case(mark) && !end.starts_with(char::is_alphabetic)
        })
    });
    match half_day {
        Some(mark) if hour <= 12 => {
            hour = hour % 12 + if mark.starts_with('p') { 12 } else { 0 };
            rest = &trimmed[mark.len()..];
        }
        _ if rest.len() == after_hour.len() || !after_hour.starts_with([':', 'h']) => return None,
        _ => {}
    }
    Some((clock(hour, minute, second)? + milliseconds, rest))
}
