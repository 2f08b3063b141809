//! From a table's columns to a grouped design.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::{Groups, Problem, SparseError};
use crate::Note;
use crate::import::{Field, Records};
use crate::limits::DESIGN_CELLS;
use crate::wording::counted;

/// A text column with more values than this names its rows, and is left out unless it is given a group.
const MOST_LEVELS: usize = 50;

/// What the user has said of a table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct Choices {
    pub response: usize,
    pub grouping: Grouping,
    /// Groups typed for single columns, by place. An empty one leaves the column out.
    pub edits: Vec<(usize, String)>,
    pub drops_gaps: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Grouping {
    /// By the start of the name: up to its last `_`, `.`, `:` or `-`, or else its first digit.
    #[default]
    Prefix,
    /// This many columns in a row.
    Size(usize),
    /// The rows of a second file: a column's name and its group, or only groups, in the columns' order.
    File(Vec<Vec<String>>),
}

impl Grouping {
    /// Refuses a file that neither names columns nor has one label for each.
    pub fn from_file(rows: Vec<Vec<String>>, records: &Records) -> Result<Self, SparseError> {
        let names_a_column =
            rows.iter().any(|row| row.len() > 1 && records.fields.iter().any(|field| field.name == row[0]));
        let (labels, columns) = (rows.iter().map(Vec::len).sum(), records.fields.len().saturating_sub(1));
        if names_a_column || labels == columns || labels == columns + 1 {
            Ok(Self::File(rows))
        } else {
            Err(SparseError::GroupFile { labels, columns })
        }
    }
}

fn prefix(name: &str) -> &str {
    let end = name.rfind(['_', '.', ':', '-']).or(name.find(|letter: char| letter.is_ascii_digit()));
    end.filter(|&end| end > 0).map_or(name, |end| name[..end].trim_end())
}

impl Choices {
    /// The first column of numbers is the response, unless one is named like a response.
    pub fn usual(records: &Records) -> Self {
        let numeric = || records.fields.iter().enumerate().filter(|(_, field)| field.levels.is_empty());
        let named = numeric().find(|(_, field)| {
            ["y", "response", "outcome", "target"].contains(&field.name.to_lowercase().as_str())
        });
        Self { response: named.or(numeric().next()).map_or(0, |(place, _)| place), ..Self::default() }
    }

    /// Each column's group. It is empty for the response, and for a column that is left out.
    pub fn labels(&self, records: &Records) -> Vec<String> {
        let rows: &[Vec<String>] = if let Grouping::File(rows) = &self.grouping { rows } else { &[] };
        let by_name: HashMap<&str, &String> =
            rows.iter().filter_map(|row| Some((row.first()?.as_str(), row.get(1)?))).collect();
        let is_by_name = records.fields.iter().any(|field| by_name.contains_key(field.name.as_str()));
        // A list that is one too long starts with a heading.
        let in_order: Vec<&String> = rows.iter().flatten().collect();
        let in_order = &in_order[usize::from(in_order.len() == records.fields.len()).min(in_order.len())..];
        let edits: BTreeMap<usize, &String> =
            self.edits.iter().map(|(place, label)| (*place, label)).collect();
        let label = |(place, field): (usize, &Field)| {
            let nth = place - usize::from(place > self.response);
            match (&self.grouping, edits.get(&place)) {
                _ if place == self.response => String::new(),
                (_, Some(label)) => label.trim().to_owned(),
                _ if field.levels.len() > MOST_LEVELS.min(records.lines.len() / 2) => String::new(),
                (Grouping::File(_), _) if is_by_name => {
                    by_name.get(field.name.as_str()).copied().unwrap_or(&field.name).clone()
                }
                (Grouping::File(_), _) => in_order.get(nth).copied().unwrap_or(&field.name).clone(),
                _ if !field.levels.is_empty() => field.name.clone(),
                (Grouping::Size(size), _) => (nth / (*size).max(1) + 1).to_string(),
                (Grouping::Prefix, _) => prefix(&field.name).to_owned(),
            }
        };
        records.fields.iter().enumerate().map(label).collect()
    }

    /// The rows with a gap in a column that is used, each with the first such column.
    pub fn gaps(&self, records: &Records) -> BTreeMap<usize, usize> {
        let mut gaps = BTreeMap::new();
        for (place, (field, label)) in records.fields.iter().zip(self.labels(records)).enumerate() {
            let rows = (0..field.values.len()).filter(|&row| field.values[row].is_nan());
            rows.filter(|_| place == self.response || !label.is_empty())
                .for_each(|row| _ = gaps.entry(row).or_insert(place));
        }
        gaps
    }

    /// A text column becomes an indicator for each of its values but the commonest.
    pub(super) fn problem(&self, records: &Records) -> Result<Problem, SparseError> {
        let response = records
            .fields
            .get(self.response)
            .filter(|field| field.levels.is_empty())
            .ok_or(SparseError::TextResponse)?;
        let gaps = self.gaps(records);
        if let Some((&row, &place)) = gaps.first_key_value().filter(|_| !self.drops_gaps) {
            let rows = format!("{} of {}", gaps.len(), counted(records.lines.len(), "row"));
            return Err(SparseError::Gaps {
                rows,
                column: records.fields[place].name.clone(),
                line: records.lines[row] as usize,
            });
        }
        let rows: Vec<usize> = (0..records.lines.len()).filter(|row| !gaps.contains_key(row)).collect();
        let used: Vec<(&Field, String)> =
            records.fields.iter().zip(self.labels(records)).filter(|(_, label)| !label.is_empty()).collect();
        DESIGN_CELLS.check(
            rows.len() as u64
                * used.iter().map(|(field, _)| field.levels.len().max(2) as u64 - 1).sum::<u64>(),
        )?;
        let (mut cells, mut names, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        for (field, label) in &used {
            let values = || rows.iter().map(|&row| field.values[row]);
            let commonest = (0..field.levels.len())
                .rev()
                .max_by_key(|&level| values().filter(|&value| value == level as f64).count());
            if commonest.is_none() {
                cells.extend(values());
                names.push(field.name.clone());
            }
            for (level, name) in
                field.levels.iter().enumerate().filter(|(level, _)| Some(*level) != commonest)
            {
                cells.extend(values().map(|value| f64::from(value == level as f64)));
                names.push(format!("{} = {name}", field.name));
            }
            labels.resize(names.len(), label);
        }
        let groups = Groups::new(&labels);
        Ok(Problem {
            group_names: groups.members.iter().map(|columns| labels[columns[0]].clone()).collect(),
            notes: Vec::from_iter((!gaps.is_empty()).then(|| {
                Note::new("dropped-rows", format!("{} with gaps dropped.", counted(gaps.len(), "row")))
            })),
            y: rows.iter().map(|&row| response.values[row]).collect(),
            response: response.name.clone(),
            truth: None,
            told: None,
            cells,
            names,
            groups,
        })
    }
}
