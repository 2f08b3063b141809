//! Short names for files: "Paris" from "paris-air-quality.csv", when the others end the same way.

pub(super) fn stem(file_name: &str) -> &str {
    file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem)
}

fn words(file_name: &str) -> Vec<&str> {
    let words: Vec<&str> = stem(file_name).split(['-', '_', ' ']).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { vec![file_name] } else { words }
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Each name without the first and last words that it shares with most of the others.
pub(super) fn short_names(file_names: &[&str]) -> Vec<String> {
    let mut names: Vec<Vec<&str>> = file_names.iter().map(|name| words(name)).collect();
    for from_end in [true, false] {
        let outer = |words: &[&str]| {
            (words.len() > 1).then(|| words[if from_end { words.len() - 1 } else { 0 }].to_owned())
        };
        loop {
            let sharers = |word: &Option<String>| names.iter().filter(|words| outer(words) == *word).count();
            let is_common =
                |word: &Option<String>| word.is_some() && sharers(word) > (names.len() / 2).max(1);
            let Some(common) = names.iter().take(8).map(|words| outer(words)).find(is_common) else { break };
            for words in names.iter_mut().filter(|words| outer(words) == common) {
                words.remove(if from_end { words.len() - 1 } else { 0 });
            }
        }
    }
    names
        .iter()
        .map(|words| words.iter().map(|word| capitalised(word)).collect::<Vec<_>>().join(" "))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_words_are_dropped() {
        let names = [
            "aq_paris-air-quality.csv",
            "aq_hong-kong-air-quality.csv",
            "aq_oslo-air-quality.csv",
            "notes.txt",
        ];
        assert_eq!(short_names(&names), ["Paris", "Hong Kong", "Oslo", "Notes"]);
        assert_eq!(short_names(&["gdp_q.csv"]), ["Gdp Q"]);
        assert_eq!(short_names(&[".csv", "a.csv", "a.csv"]), [".csv", "A", "A"]);
    }
}
