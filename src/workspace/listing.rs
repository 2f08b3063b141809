use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::labels::{short_names, stem};
use super::{ColumnChoice, Data, DataFile, Entry, SeriesId};
use crate::series::{Input, Transform};
use crate::{Series, limits};

/// The series on offer, with the defaults filled in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    pub items: Vec<Item>,
    /// The names that several files have a series for.
    pub shared_columns: Vec<String>,
    /// The one taken from those files, unless all are.
    pub column: Option<String>,
    /// The files of that shape that have no numbers in it.
    pub lacking: Vec<String>,
    target: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub id: SeriesId,
    /// Unlike any other item's.
    pub label: String,
    pub entry: Arc<Entry>,
    pub is_source: bool,
    pub transform: Transform,
}

impl Item {
    pub fn input(&self) -> Input {
        Input {
            series: Series { name: self.label.clone(), ..self.entry.series.clone() },
            transform: self.transform,
        }
    }

    /// Its transform, if it has one, then its cadence and span.
    pub fn describe(&self) -> String {
        let parts = [self.transform.describe(), self.entry.overview.describe()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
    }

    /// How far apart its values are, in a way that compares dated with dated and undated with undated.
    fn sparseness(&self) -> (bool, f64) {
        let overview = &self.entry.overview;
        (
            overview.cadence.is_some(),
            overview.cadence.map_or(-(self.entry.series.values.len() as f64), |cadence| cadence.step()),
        )
    }
}

fn tally<'a>(names: impl Iterator<Item = &'a str>) -> FxHashMap<&'a str, usize> {
    let mut counts = FxHashMap::default();
    names.for_each(|name| *counts.entry(name).or_insert(0) += 1);
    counts
}

fn names(file: &DataFile) -> impl Iterator<Item = &str> {
    file.contents.entries.iter().map(|entry| entry.series.name.as_str())
}

impl Listing {
    pub fn new(data: &Data) -> Self {
        let counts = tally(data.files.iter().flat_map(names));
        let mut unseen = counts.clone();
        let of_wide_files = data.files.iter().filter(|file| file.contents.entries.len() > 1).flat_map(names);
        let shared: Vec<&str> =
            of_wide_files.filter(|name| unseen.remove(name).is_some_and(|count| count > 1)).collect();
        let column = match &data.column {
            ColumnChoice::All => None,
            ColumnChoice::Named(name) if shared.contains(&name.as_str()) => Some(name.as_str()),
            _ => {
                shared.iter().copied().rev().filter(|name| counts[name] >= 3).max_by_key(|name| counts[name])
            }
        };

        let (mut items, mut lacking, mut file_labels) = (Vec::new(), Vec::new(), Vec::new());
        let file_names: Vec<&str> = data.files.iter().map(|file| file.name.as_str()).collect();
        for (file, short_name) in data.files.iter().zip(short_names(&file_names)) {
            let only = column.filter(|_| names(file).any(|name| counts[name] > 1));
            let taken = (0..)
                .zip(&file.contents.entries)
                .filter(|(_, entry)| only.is_none_or(|name| entry.series.name == name));
            let taken = taken.filter(|(place, _)| !data.removed.contains(&SeriesId(file.id, *place)));
            let before = items.len();
            items.extend(taken.map(|(place, entry)| Item {
                id: SeriesId(file.id, place),
                label: entry.series.name.clone(),
                entry: entry.clone(),
                is_source: false,
                transform: data.transforms.get(&SeriesId(file.id, place)).copied().unwrap_or_default(),
            }));
            match items.len() - before {
                0 => lacking.extend(only.is_some_and(|name| file.find(name).is_none()).then_some(short_name)),
                1 => file_labels.push((short_name, true)),
                count => file_labels.extend(std::iter::repeat_n((stem(&file.name).to_owned(), false), count)),
            }
        }
        tell_apart(&mut items, file_labels);
        let mut listing = Self {
            target: items.iter().position(|item| Some(item.id) == data.target).or_else(|| sparsest(&items)),
            items,
            shared_columns: shared.into_iter().map(str::to_owned).collect(),
            column: column.map(str::to_owned),
            lacking,
        };
        listing.switch_sources(data);
        listing
    }

    /// By default the sources are the series sampled more often than the target or, if none is, all the others.
    fn switch_sources(&mut self, data: &Data) {
        let Some((target, (is_dated, step))) = self.target().map(|target| (target.id, target.sparseness()))
        else {
            return;
        };
        let is_finer =
            |item: &Item| matches!(item.sparseness(), (dated, own) if dated == is_dated && own < step);
        let any_finer = self.items.iter().any(is_finer);
        let chosen = data.switched.values().filter(|&&is_on| is_on).count();
        let mut room = (limits::SOURCES.most as usize).saturating_sub(chosen);
        for item in self.items.iter_mut().filter(|item| item.id != target) {
            item.is_source = data.switched.get(&item.id).copied().unwrap_or_else(|| {
                let is_usual = room > 0 && (!any_finer || is_finer(item));
                room -= usize::from(is_usual);
                is_usual
            });
        }
    }

    pub fn target(&self) -> Option<&Item> {
        self.items.get(self.target?)
    }

    pub fn sources(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.is_source)
    }

    pub fn source_ids(&self) -> Vec<SeriesId> {
        self.sources().map(|item| item.id).collect()
    }
}

fn sparsest(items: &[Item]) -> Option<usize> {
    let all = items.iter().map(Item::sparseness).enumerate();
    Some(all.reduce(|best, next| if next.1 > best.1 { next } else { best })?.0)
}

/// A name that repeats gives way to its file's, or gains it where the file has several series.
fn tell_apart(items: &mut [Item], file_labels: Vec<(String, bool)>) {
    let repeats = |items: &[Item]| -> Vec<bool> {
        let counts = tally(items.iter().map(|item| item.label.as_str()));
        items.iter().map(|item| counts[item.label.as_str()] > 1).collect()
    };
    let repeated = repeats(items);
    if !repeated.contains(&true) {
        return;
    }
    for ((is_repeat, item), (file, is_alone)) in repeated.into_iter().zip(items.iter_mut()).zip(file_labels) {
        if is_repeat {
            item.label = if is_alone { file } else { format!("{} ({file})", item.label) };
        }
    }
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    for (_, item) in repeats(items).into_iter().zip(items).filter(|(is_repeat, _)| *is_repeat) {
        let number = seen.entry(item.label.clone()).and_modify(|number| *number += 1).or_insert(1);
        item.label = format!("{} ({number})", item.label);
    }
}
