use leptos::prelude::*;
use terrace::analysis::Request;
use terrace::export::{how_files_were_read, methods, script};
use terrace::worker::{Findings, Subject};

use super::Dossier;
use crate::analysis::Analysis;
use crate::store::Store;

impl Analysis {
    /// `script` is given the request, and the source that T-1 takes unless one is named.
    pub fn dossier(self, script: impl FnOnce(&Request, Option<usize>) -> String) -> Option<Dossier> {
        let (request, panel, outcome) =
            (self.request.get()?, self.panel.get()?, self.current_outcome().filter(|_| !self.is_stale())?);
        let ours = self.adaptive().map(|(_, view)| view);
        let dossier = Dossier {
            answer: outcome
                .answer
                .as_ref()
                .map(|answer| answer.headline(&panel))
                .or(ours.as_ref().map(|view| view.fit.headline(&panel)))?,
            sections: vec![("Methods", methods(&request, &panel, &outcome, ours.as_deref()))],
            script: script(&request, outcome.selection.nearest),
            sheets: Vec::new(),
        };
        let findings = Findings { panel: panel.0, outcome: outcome.0, adaptive: ours.map(|view| view.0) };
        Some(
            dossier
                .with_sheet("Fits and band", Subject::Fits(findings.clone()))
                .with_sheet("Changes", Subject::Changes(findings.clone()))
                .with_sheet("Source statistics", Subject::SourceStatistics(findings)),
        )
    }

    /// With the files that the data came from.
    pub(super) fn dossier_of_files(self, store: Store) -> Option<Dossier> {
        let data = store.data.get();
        let mut dossier = self.dossier(|request, nearest| {
            script::of_files(&data.files, &store.listing.read(), request, nearest)
        })?;
        dossier.sections.insert(0, ("How the files were read", how_files_were_read(&data.files)));
        // The script needs a file for data that never was one.
        let unsaved =
            data.files.iter().filter_map(|file| Some((file.stand_in_name()?, &file.contents.entries)));
        Some(unsaved.fold(dossier, |dossier, (name, entries)| {
            dossier.with_sheet(
                &name,
                Subject::Series(entries.iter().map(|entry| entry.series.clone()).collect()),
            )
        }))
    }
}
