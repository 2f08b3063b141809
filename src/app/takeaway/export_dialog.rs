//! The screen's results: as sheets, as a report and as a script.

use leptos::{prelude::*, task::spawn_local};
use terrace::chart::{Plot, Surface, Theme};
use terrace::export::Document;

use super::{Dossier, Exhibit, Exhibits, file_name, writer::Writing};
use crate::saving::{CopyButton, at_hand, download_text};
use crate::timing::pause;
use crate::widgets::Dialog;

enum Part {
    Figure(String, Box<Plot>, Surface),
    Table(&'static str, Vec<Vec<String>>),
}

impl Exhibits {
    fn on_show(self) -> Vec<Exhibit> {
        self.all.read_value().iter().map(|(_, exhibit)| *exhibit).collect()
    }

    fn dossier(self) -> Option<Dossier> {
        self.on_show().into_iter().find_map(|exhibit| match exhibit {
            Exhibit::Dossier(dossier) => dossier.run(()),
            Exhibit::Estimate(store, analysis) => analysis.dossier_of_files(store),
            _ => None,
        })
    }

    /// All is gathered at once, so that it is of one result. Then each figure is drawn in a task of its own.
    fn report(self, dossier: Dossier) -> impl Future<Output = String> {
        let part = |exhibit| match exhibit {
            Exhibit::Figure(figure) if figure.is_reported() => Some(Part::Figure(
                figure.label.get(),
                Box::new(figure.plot.get()?),
                figure.surface(Theme::Light)?,
            )),
            Exhibit::Table(label, rows) if rows.read().len() > 1 => Some(Part::Table(label, rows.get())),
            _ => None,
        };
        let parts: Vec<Part> = self.on_show().into_iter().filter_map(part).collect();
        async move {
            let mut document = Document::new(&dossier.answer);
            for part in parts {
                pause().await;
                match part {
                    Part::Figure(label, plot, surface) => {
                        document.figure(&label, &plot.to_svg(surface, &label))
                    }
                    Part::Table(label, rows) => document.table(label, &rows),
                }
            }
            dossier.sections.iter().for_each(|(heading, paragraphs)| document.section(heading, paragraphs));
            document.finish()
        }
    }
}

impl super::Figure {
    /// Thumbnails and the charts that are controls stay out of a report.
    fn is_reported(self) -> bool {
        self.size.get().is_some_and(|(width, height)| width >= 440.0 || height >= 120.0)
    }
}

#[component]
pub fn ExportDialog(exhibits: Exhibits, is_open: RwSignal<bool>) -> impl IntoView {
    let writer = exhibits.writer;
    let contents = move |dossier: Dossier| {
        let sheets = dossier.sheets.iter().cloned().map(|(name, subject)| {
            let file = if name.ends_with(char::is_numeric) { name.clone() } else { file_name(&name) };
            let subject = StoredValue::new(subject);
            view! {
                <li>
                    <span>{name.clone()}</span>
                    <CopyButton label="Copy" text=move || writer.tabbed(subject.get_value()) />
                    <button aria-label=format!("Save {name} as CSV") on:click=move |_| writer.save_csv(file.clone(), subject.get_value())>"Save CSV"</button>
                </li>
            }
        });
        let (sheets, script, dossier) =
            (sheets.collect_view(), StoredValue::new(dossier.script.clone()), StoredValue::new(dossier));
        let save_report = move |_| {
            let report = exhibits.report(dossier.get_value());
            spawn_local(async { download_text("report.html", "text/html", &report.await) });
        };
        view! {
            <ul class="exports">
                <li>
                    <span>"A report in one file, with the figures, the tables and the methods"</span>
                    <button on:click=save_report>"Save report"</button>
                </li>
                {sheets}
                <li hidden=script.read_value().is_empty()>
                    <span>"A script for Node that gives the same numbers"</span>
                    <CopyButton label="Copy" text=move || at_hand(&script.read_value()) />
                    <button on:click=move |_| download_text("analysis.mjs", "text/javascript", &script.read_value())>"Save script"</button>
                </li>
            </ul>
        }
    };
    view! {
        <Dialog title="Export" class="narrow" close=move || is_open.set(false)>
            <Writing writer />
            {move || exhibits.dossier().map_or_else(|| view! { <p>"There is no result to export yet."</p> }.into_any(), |dossier| contents(dossier).into_any())}
            <p class="aside">"To save one chart as SVG or PNG, use the arrow at its top right."</p>
        </Dialog>
    }
}
