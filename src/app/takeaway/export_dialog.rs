//! The screen's results: as sheets, as a report and as a script.

use leptos::prelude::*;
use terrace::chart::Theme;
use terrace::export::Document;

use super::{Dossier, Exhibit, Exhibits, file_name};
use crate::saving::{CopyButton, download_csv, download_text};
use crate::widgets::Dialog;

impl Exhibits {
    fn on_show(self) -> Vec<Exhibit> {
        self.all.read_value().iter().map(|(_, exhibit)| *exhibit).collect()
    }

    fn dossier(self) -> Option<Dossier> {
        self.on_show()
            .into_iter()
            .find_map(|exhibit| if let Exhibit::Dossier(dossier) = exhibit { dossier.run(()) } else { None })
    }

    fn report(self, dossier: &Dossier) -> String {
        let mut document = Document::new(&dossier.answer);
        for exhibit in self.on_show() {
            match exhibit {
                Exhibit::Figure(figure) => {
                    if let Some((plot, surface)) =
                        figure.plot.get().zip(figure.surface(Theme::Light)).filter(|_| figure.is_reported())
                    {
                        document.figure(&figure.label.get(), &plot.to_svg(surface, &figure.label.get()));
                    }
                }
                Exhibit::Table(label, rows) if rows.read().len() > 1 => document.table(label, &rows.read()),
                _ => {}
            }
        }
        dossier.sections.iter().for_each(|(heading, paragraphs)| document.section(heading, paragraphs));
        document.finish()
    }
}

impl super::Figure {
    /// Thumbnails and the charts that are controls stay out of a report.
    fn is_reported(self) -> bool {
        self.size.get().is_some_and(|(width, height)| width >= 440.0 || height >= 120.0)
    }
}

#[component]
pub fn ExportButton(exhibits: Exhibits) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let contents = move |dossier: Dossier| {
        let sheets = dossier.sheets.iter().cloned().map(|(name, make)| {
            let (file, copy) = (if name.ends_with(char::is_numeric) { name.clone() } else { file_name(&name) }, make.clone());
            view! {
                <li>
                    <span>{name.clone()}</span>
                    <CopyButton label="Copy" text=move || copy().separated(b'\t') />
                    <button aria-label=format!("Save {name} as CSV") on:click=move |_| download_csv(&file, &make())>"Save CSV"</button>
                </li>
            }
        });
        let (sheets, script, dossier) =
            (sheets.collect_view(), StoredValue::new(dossier.script.clone()), StoredValue::new(dossier));
        view! {
            <ul class="exports">
                <li>
                    <span>"A report in one file, with the figures, the tables and the methods"</span>
                    <button on:click=move |_| download_text("report.html", "text/html", &exhibits.report(&dossier.read_value()))>"Save report"</button>
                </li>
                {sheets}
                <li hidden=script.read_value().is_empty()>
                    <span>"A script for Node that gives the same numbers"</span>
                    <CopyButton label="Copy" text=move || script.get_value() />
                    <button on:click=move |_| download_text("analysis.mjs", "text/javascript", &script.read_value())>"Save script"</button>
                </li>
            </ul>
        }
    };
    view! {
        <button on:click=move |_| is_open.set(true)>"Export"</button>
        <Show when=move || is_open.get()>
            <Dialog title="Export" class="narrow" close=move || is_open.set(false)>
                {move || exhibits.dossier().map_or_else(|| view! { <p>"There is no result to export yet."</p> }.into_any(), |dossier| contents(dossier).into_any())}
                <p class="aside">"To save one chart as SVG or PNG, use the arrow at its top right."</p>
            </Dialog>
        </Show>
    }
}
