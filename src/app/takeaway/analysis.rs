use leptos::prelude::*;
use terrace::adaptive::Adaptive;
use terrace::analysis::{Outcome, PanelView, Request};
use terrace::export::{Sheet, methods};

use super::Dossier;
use crate::analysis::Analysis;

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
            sections: vec![(
                "Methods",
                methods(&request, &panel, &outcome, ours.as_ref().map(|view| view.relation.as_str())),
            )],
            script: script(&request, outcome.selection.nearest),
            sheets: Vec::new(),
        };
        type Make = fn(&PanelView, &Outcome, Option<&Adaptive>) -> Sheet;
        let sheets: [(&str, Make); 3] = [
            ("Fits and band", Sheet::of_fits),
            ("Changes", Sheet::of_changes),
            ("Source statistics", Sheet::of_source_statistics),
        ];
        Some(sheets.into_iter().fold(dossier, |dossier, (name, make)| {
            let (panel, outcome, ours) = (panel.clone(), outcome.clone(), ours.clone());
            dossier.with_sheet(name, move || make(&panel, &outcome, ours.as_ref().map(|view| &view.fit)))
        }))
    }
}
