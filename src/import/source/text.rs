//! A text file's encoding and separator.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::{Origin, Source, aligned, line_start, separator};
use crate::import::{ImportError, ReadOptions, Separator};

pub fn open<'a>(bytes: &'a [u8], options: &ReadOptions) -> Result<Source<'a>, ImportError> {
    if options.sheet.is_some() {
        return Err(ImportError::option("sheet", "this is a text file, which has no sheets"));
    }
    refuse_other_formats(bytes)?;
    let asked = options.encoding.as_deref().map(named_encoding).transpose()?;
    let (mut text, encoding, is_damaged) = asked.unwrap_or_else(|| guess_encoding(bytes)).decode(bytes);
    if asked.is_some_and(|asked| asked != encoding) {
        return Err(ImportError::option(
            "encoding",
            format!("the file's byte-order mark says {}", encoding.name()),
        ));
    }
    // Old programs pad the end of a file with these.
    let length = text.trim_end_matches(['\0', '\u{1a}']).len();
    match &mut text {
        Cow::Borrowed(text) => *text = &text[..length],
        Cow::Owned(text) => text.truncate(length),
    }
    refuse_other_text(&text)?;
    if !text.trim_end().contains('\n') && text.contains('\r') {
        text = text.replace('\r', "\n").into();
    }

    let table = &text[line_start(&text, options.first_line.unwrap_or(1))..];
    let is_absent = |separator| {
        !matches!(separator, Separator::None | Separator::Spaces)
            && !text.as_bytes().contains(&separator::delimiter(separator))
    };
    if options.separator.is_some_and(is_absent) {
        return Err(ImportError::option(
            "separator",
            "it does not occur in the file; for a single column, use \"none\"",
        ));
    }
    let given = options.separator.or_else(|| separator::declared(&text));
    let (separator, rival) = given.map_or_else(|| separator::guess(table), |given| (given, None));
    if separator == Separator::Spaces {
        text = aligned::to_tabs(&text).into();
    }
    let origin = Origin::Text { encoding: encoding.name(), is_damaged, separator, rival };
    Ok(Source { text, delimiter: separator::delimiter(separator), origin })
}

fn named_encoding(label: &str) -> Result<&'static Encoding, ImportError> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        ImportError::option(
            "encoding",
            format!("\"{label}\" is not an encoding; try \"utf-8\" or \"windows-1252\""),
        )
    })
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // The detector is slow, and learns nothing from ASCII: it is given the part where other bytes start.
    const EVIDENCE: usize = 1 << 17;
    let ascii = Encoding::ascii_valid_up_to(bytes);
    let (start, end) = (ascii.saturating_sub(EVIDENCE), bytes.len().min(ascii + EVIDENCE));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

const SAVE_AGAIN: &str = "save the table as CSV or .xlsx";

fn refuse_other_formats(bytes: &[u8]) -> Result<(), ImportError> {
    let (what, fix) = match bytes {
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            ("an .xls workbook, or one with a password", "save it as .xlsx with no password")
        }
        [0x1f, 0x8b, ..] => ("a gzip archive", "unpack it first"),
        [b'%', b'P', b'D', b'F', b'-', ..] => ("a PDF", SAVE_AGAIN),
        [b'P', b'A', b'R', b'1', 0x15, ..] => ("a Parquet file", SAVE_AGAIN),
        _ => return Ok(()),
    };
    Err(ImportError::Unsupported { what, fix })
}

fn refuse_other_text(text: &str) -> Result<(), ImportError> {
    let start = || text.chars().filter(|c| !c.is_whitespace());
    let is_binary =
        start().take(1000).filter(char::is_ascii_control).count() * 20 > start().take(1000).count().max(20);
    let opening = start().take(9).collect::<String>().to_ascii_lowercase();
    let opens_with = |starts: &[&str]| starts.iter().any(|start| opening.starts_with(start));
    let (what, fix) = if opening.is_empty() {
        return Err(ImportError::Empty);
    } else if is_binary {
        ("binary data, or UTF-16 with no byte-order mark", "save the table as CSV, or set the encoding")
    } else if opens_with(&["<!doctype", "<html", "<?xml", "<table"]) {
        ("a web page or XML", SAVE_AGAIN)
    } else if opens_with(&["{\"", "[{", "[["]) {
        ("JSON", SAVE_AGAIN)
    } else {
        return Ok(());
    };
    Err(ImportError::Unsupported { what, fix })
}
