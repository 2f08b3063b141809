//! Columns lined up with spaces, rewritten with tabs.

use std::ops::Range;

/// Keeps every line in its place.
pub fn to_tabs(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut words = Vec::new();
    let columns = usual_columns(text);
    for line in text.lines() {
        // A header may be commented out.
        let skipped = if line.starts_with('#') { 1 } else { 0 };
        find_words(line, skipped, &mut words);
        if words.len() > columns.len() && !line.contains(|c: char| c.is_ascii_digit()) {
            join_close_words(&mut words, columns.len());
        }
        if skipped > 0 && words.len() != columns.len() {
            out.extend(line.chars().map(|c| if matches!(c, '\t' | '"') { ' ' } else { c }));
        } else {
            write_cells(line, &words, &columns, &mut out);
        }
        out.push('\n');
    }
    out
}

fn write_cells(line: &str, words: &[Range<usize>], columns: &[Range<usize>], out: &mut String) {
    let column_of = |word: &Range<usize>| {
        columns.iter().position(|column| column.end == word.end || column.start == word.start)
    };
    // A row with gaps can be placed only by where its cells stand.
    let has_gaps = words.len() < columns.len()
        && columns.len() <= 200
        && words.iter().all(|word| column_of(word).is_some());
    let mut tabs = 0;
    for (index, word) in words.iter().enumerate() {
        let column = if has_gaps { column_of(word).unwrap_or(index) } else { index };
        let more = column.saturating_sub(tabs).max(index.min(1));
        out.extend(std::iter::repeat_n('\t', more));
        tabs += more;
        out.push_str(&line[word.clone()]);
    }
}

/// Where the cells stand in a row of numbers of the most common length.
fn usual_columns(text: &str) -> Vec<Range<usize>> {
    let is_data = |line: &&str| {
        !line.starts_with('#') && line.trim_end().ends_with(|c: char| !c.is_alphabetic())
            || line.trim_start().starts_with(|c: char| c.is_ascii_digit())
    };
    let words_of = |line: &str| {
        let mut words = Vec::new();
        find_words(line, 0, &mut words);
        words
    };
    let mut rows: Vec<_> = text.lines().filter(is_data).take(200).map(words_of).collect();
    rows.sort_by_key(Vec::len);
    let commonest = rows.chunk_by(|a, b| a.len() == b.len()).max_by_key(|same| same.len());
    commonest.and_then(<[_]>::last).cloned().unwrap_or_default()
}

/// Runs of anything but spaces and tabs. Quotes hold a run together.
fn find_words(line: &str, from: usize, words: &mut Vec<Range<usize>>) {
    let is_space = |byte: &u8| matches!(byte, b' ' | b'\t');
    let bytes = line.as_bytes();
    let mut at = from;
    words.clear();
    while words.len() <= super::MOST_COLUMNS {
        at += bytes[at..].iter().take_while(|byte| is_space(byte)).count();
        let Some(&first) = bytes.get(at) else { break };
        let quoted = if first == b'"' { line[at + 1..].find('"').map_or(0, |close| close + 1) } else { 0 };
        let end = at + quoted + bytes[at + quoted..].iter().take_while(|byte| !is_space(byte)).count();
        words.push(at..end);
        at = end;
    }
}

/// Names such as "New York" have one space inside and more around them.
fn join_close_words(words: &mut Vec<Range<usize>>, wanted: usize) {
    let phrases = || words.chunk_by(|a, b| a.end + 1 == b.start);
    if phrases().count() == wanted {
        *words = phrases().map(|phrase| phrase[0].start..phrase[phrase.len() - 1].end).collect();
    }
}
