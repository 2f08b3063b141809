//! A workspace as bytes: a project file, or the two records that a browser keeps.
//!
//! A file is two parts, the data and then the choices, so that a browser can store a changed setting
//! without the data. Each part is the line `terrace project <version>`, the lengths of its JSON and of
//! its arrays as 64-bit numbers, the JSON, the arrays, and a CRC-32 of all that. In the JSON an array is
//! its place in the list; each is a 64-bit count and then its doubles. Numbers are little-endian.

use std::sync::Arc;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{ColumnChoice, Contents, Data, DataFile, Origin, SeriesId, Workspace};
use crate::analysis::Settings;
use crate::import::{Reading, Records};
use crate::series::{Framing, Transform};
use crate::sparse::{Choices, LoadedTable, Simulation, SparseRequest, SparseSettings};
use crate::{Note, Numbers, Series};

/// A change to any type below that an old part cannot be read into needs a new version, and a migration in `decode`.
const VERSION: u32 = 1;
const SIGNATURE: &str = "terrace project ";

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum ProjectError {
    #[error("it is not a terrace project")]
    Foreign,
    #[error("it is damaged, or was not saved in full")]
    Damaged,
    #[error("it was saved by a newer terrace, in format {0}: reload the page to update")]
    Newer(u32),
}

#[derive(Serialize, Deserialize)]
struct StoredData {
    files: Vec<StoredFile>,
    table: Option<(String, Arc<Records>)>,
}

#[derive(Serialize, Deserialize)]
struct StoredFile {
    id: u32,
    name: String,
    origin: Origin,
    series: Vec<Series>,
    notes: Vec<Note>,
    reading: Option<Reading>,
}

#[derive(Serialize, Deserialize)]
struct StoredChoices {
    column: ColumnChoice,
    target: Option<SeriesId>,
    switched: Vec<(SeriesId, bool)>,
    transforms: Vec<(SeriesId, Transform)>,
    removed: Vec<SeriesId>,
    framing: Framing,
    settings: Settings,
    table: Option<Choices>,
    simulation: Simulation,
    sparse: SparseSettings,
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    let (json, arrays) = Numbers::set_aside(|| serde_json::to_vec(value).unwrap_or_default());
    let length: usize = arrays.iter().map(|array| 8 + 8 * array.len()).sum();
    let mut bytes = Vec::with_capacity(json.len() + length + 64);
    bytes.extend(
        format!("{SIGNATURE}{VERSION}\n")
            .bytes()
            .chain([json.len(), length].into_iter().flat_map(|length| (length as u64).to_le_bytes())),
    );
    bytes.extend(json);
    for array in &arrays {
        bytes.extend((array.len() as u64).to_le_bytes());
        let start = bytes.len();
        bytes.resize(start + 8 * array.len(), 0);
        bytes[start..]
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(array.iter())
            .for_each(|(slot, value)| *slot = value.to_le_bytes());
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn take_length(bytes: &mut &[u8]) -> Option<usize> {
    u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?).try_into().ok()
}

/// Reads one part off the front of `bytes`.
fn decode<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, ProjectError> {
    let whole = *bytes;
    let line = whole
        .strip_prefix(SIGNATURE.as_bytes())
        .ok_or(ProjectError::Foreign)?
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    match str::from_utf8(line).ok().and_then(|version| version.parse().ok()) {
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => return Err(ProjectError::Newer(newer)),
        _ => return Err(ProjectError::Damaged),
    }
    let mut read = || {
        bytes.split_off(..=SIGNATURE.len() + line.len())?;
        let (json_length, array_length) = (take_length(bytes)?, take_length(bytes)?);
        let (json, mut raw) = (bytes.split_off(..json_length)?, bytes.split_off(..array_length)?);
        let checksum = crc32fast::hash(&whole[..whole.len() - bytes.len()]);
        bytes.split_off(..4).filter(|stored| **stored == checksum.to_le_bytes())?;
        let mut arrays = Vec::new();
        while !raw.is_empty() {
            let length = take_length(&mut raw)?.checked_mul(8)?;
            arrays.push(
                raw.split_off(..length)?
                    .as_chunks()
                    .0
                    .iter()
                    .map(|bytes| f64::from_le_bytes(*bytes))
                    .collect(),
            );
        }
        Numbers::put_back(arrays, || serde_json::from_slice(json).ok())
    };
    read().ok_or(ProjectError::Damaged)
}

impl Workspace {
    /// Whether [`Self::data_bytes`] would be the same for both.
    pub fn has_data_of(&self, other: &Self) -> bool {
        let identities = |workspace: &Self| {
            let files: Vec<_> = workspace.data.files.iter().map(|file| Arc::as_ptr(&file.contents)).collect();
            (files, workspace.sparse.table.as_ref().map(|table| Arc::as_ptr(&table.records)))
        };
        identities(self) == identities(other)
    }

    pub fn data_bytes(&self) -> Vec<u8> {
        let stored = |file: &DataFile| StoredFile {
            id: file.id,
            name: file.name.clone(),
            origin: file.origin.clone(),
            series: file.contents.entries.iter().map(|entry| entry.series.clone()).collect(),
            notes: file.contents.notes.clone(),
            reading: file.contents.reading.clone(),
        };
        let table = self.sparse.table.as_ref().map(|table| (table.name.clone(), table.records.clone()));
        encode(&StoredData { files: self.data.files.iter().map(stored).collect(), table })
    }

    pub fn choice_bytes(&self) -> Vec<u8> {
        let Data { column, target, switched, transforms, removed, .. } = (*self.data).clone();
        encode(&StoredChoices {
            column,
            target,
            switched: switched.into_iter().collect(),
            transforms: transforms.into_iter().collect(),
            removed: removed.into_iter().collect(),
            framing: self.framing,
            settings: self.settings.clone(),
            table: self.sparse.table.as_ref().map(|table| table.choices.clone()),
            simulation: self.sparse.simulation,
            sparse: self.sparse.settings,
        })
    }

    /// From [`Self::data_bytes`] followed by [`Self::choice_bytes`].
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self, ProjectError> {
        let stored: StoredData = decode(&mut bytes)?;
        let choices: StoredChoices = decode(&mut bytes)
            .map_err(|error| if error == ProjectError::Foreign { ProjectError::Damaged } else { error })?;
        let are_series_sound =
            stored.files.iter().flat_map(|file| &file.series).all(|series| series.check("").is_ok());
        let is_table_sound = stored
            .table
            .iter()
            .all(|(_, records)| records.fields.iter().all(|field| field.values.len() == records.lines.len()));
        if !(bytes.is_empty() && are_series_sound && is_table_sound) {
            return Err(ProjectError::Damaged);
        }
        let file = |StoredFile { id, name, origin, series, notes, reading }| DataFile {
            id,
            name,
            origin,
            contents: Arc::new(Contents { notes, reading, ..Contents::of(series) }),
        };
        let data = Data {
            files: stored.files.into_iter().map(file).collect(),
            column: choices.column,
            target: choices.target,
            switched: choices.switched.into_iter().collect(),
            transforms: choices.transforms.into_iter().collect(),
            removed: choices.removed.into_iter().collect(),
        };
        let table = stored.table.zip(choices.table).map(|((name, records), choices)| LoadedTable {
            name,
            records,
            choices,
        });
        let sparse = SparseRequest { table, simulation: choices.simulation, settings: choices.sparse };
        Ok(Self {
            data: Arc::new(data),
            framing: choices.framing,
            settings: choices.settings,
            sparse: Arc::new(sparse),
        })
    }
}
