use std::{collections::HashMap, hash::Hash};

/// Which group each column is in. Groups are numbered as they first appear.
#[derive(Clone, Debug, PartialEq)]
pub struct Groups {
    pub of_column: Vec<usize>,
    pub members: Vec<Vec<usize>>,
}

impl Groups {
    pub fn new<L: Eq + Hash>(labels: impl IntoIterator<Item = L>) -> Self {
        let (mut numbers, mut members) = (HashMap::new(), Vec::<Vec<usize>>::new());
        let number = |(column, label)| {
            let group = *numbers.entry(label).or_insert(members.len());
            members.resize(members.len().max(group + 1), Vec::new());
            members[group].push(column);
            group
        };
        Self { of_column: labels.into_iter().enumerate().map(number).collect(), members }
    }

    /// `m`.
    pub fn count(&self) -> f64 {
        self.members.len() as f64
    }

    /// `d`: the size of the largest.
    pub fn size(&self) -> f64 {
        self.members.iter().map(Vec::len).max().unwrap_or(0) as f64
    }

    /// The groups that `columns` are in, ascending.
    pub fn touched_by(&self, columns: &[usize]) -> Vec<usize> {
        let mut groups: Vec<usize> = columns.iter().map(|&column| self.of_column[column]).collect();
        groups.sort_unstable();
        groups.dedup();
        groups
    }

    /// The groups by falling sum of `score` over their columns.
    pub(super) fn ranked(&self, score: impl Fn(usize) -> f64) -> Vec<usize> {
        descending(
            &self
                .members
                .iter()
                .map(|columns| columns.iter().map(|&column| score(column)).sum())
                .collect::<Vec<f64>>(),
        )
    }
}

/// Indices by falling score. Ties keep their order.
pub(super) fn descending(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}
