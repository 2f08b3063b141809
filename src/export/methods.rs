//! What was done, in paragraphs fit for a paper.

use crate::analysis::{AdaptiveView, Lambda, Outcome, PanelView, Request, Threshold};
use crate::series::Summary;
use crate::solve::Penalty;
use crate::sparse::SparseReport;
use crate::transfer::Pooling;
use crate::wording::{brief, counted, listed};
use crate::workspace::{DataFile, Origin};

const PROGRAM: &str = concat!("terrace ", env!("CARGO_PKG_VERSION"));
const WANG_AND_YU: &str = "Fan Wang and Yi Yu. Transfer learning for piecewise-constant mean estimation: Optimality, l1- and l0-penalisation.";
const DOUBLE_SPARSE: &str = "Li, Zhang and Yin, arXiv 2207.11888; and Zhang, Li, Liu and Yin, Journal of Machine Learning Research 25, 2024.";

pub fn how_files_were_read(files: &[DataFile]) -> Vec<String> {
    let paragraph = |file: &DataFile| {
        let how = match (&file.origin, &file.contents.reading) {
            (Origin::Example { credit }, _) => credit.clone(),
            (_, Some(reading)) => {
                let sheet =
                    reading.sheet.as_ref().map(|sheet| format!(" of the sheet {sheet}")).unwrap_or_default();
                format!(
                    "{} from lines {} to {}{sheet}.",
                    counted(reading.row_count as usize, "row"),
                    reading.first_line,
                    reading.last_line
                )
            }
            _ => String::new(),
        };
        let notes: String = file.contents.notes.iter().map(|note| format!(" {}", note.message)).collect();
        format!("{}: {} series. {how}{notes}", file.name, file.contents.entries.len())
    };
    files.iter().map(paragraph).collect()
}

pub fn methods(
    request: &Request,
    panel: &PanelView,
    outcome: &Outcome,
    adaptive: Option<&AdaptiveView>,
) -> Vec<String> {
    let (settings, bins, fit) = (&request.settings, &panel.bins, &outcome.chosen);
    let taken = request.framing.coarsening.map_or("", |coarsening| {
        if coarsening.summary == Summary::Mean {
            ", averaged over each period"
        } else {
            ", thinned to one value a period"
        }
    });
    let named = |k: &usize| {
        let (source, transform) = (&panel.sources[*k], panel.sources[*k].transform.describe());
        if transform.is_empty() { source.name.clone() } else { format!("{} ({transform})", source.name) }
    };
    let names = |set: &[usize]| {
        if set.is_empty() {
            "none".to_owned()
        } else {
            listed(&set.iter().map(named).collect::<Vec<_>>(), 40)
        }
    };
    let notes: String = panel.target.notes.iter().map(|note| format!(" {}", note.message)).collect();
    let data = format!(
        "The target was {}{taken}: {} from {} to {}.{notes} The sources were {}.",
        panel.caption(),
        counted(bins.len(), "bin"),
        bins.label(0),
        bins.label(bins.len() - 1),
        names(&Vec::from_iter(0..panel.sources.len())),
    );
    let answer = match adaptive.filter(|_| settings.is_adaptive) {
        Some(AdaptiveView { relation, account, .. }) => format!(
            "The levels, the 95% band and the changes come from the adaptive estimator of {PROGRAM}. It fits steps together with trend, cycles, lasting noise and the sources in one state-space model, averages over its forms by their evidence, and has no published proof. {relation}{}",
            account.iter().map(|note| format!(" {}", note.message)).collect::<String>()
        ),
        None => format!("The changes come from the L0 fit of the sources below, made with {PROGRAM}."),
    };
    let lambda = match settings.lambda(fit.estimator.penalty) {
        Lambda::CrossValidated => "by five-fold cross-validation".to_owned(),
        Lambda::Fixed(_) => "by hand".to_owned(),
        Lambda::Changes(count) => format!("to give {}", counted(count, "change")),
        Lambda::Theory(guess) => {
            format!("by the theory's formula, with s0 = {} and C = {}", guess.s0, guess.constant)
        }
    };
    let tau =
        outcome.selection.shared_threshold().map(|tau| format!(" = {}", brief(tau))).unwrap_or_default();
    let width = settings.width.map_or("75% of the entries".to_owned(), |width| format!("{width} entries"));
    let selection = match settings.threshold {
        Threshold::Permutation => format!(
            "screened {width}, with τ{tau} from Algorithm 2 (the {} quantile of {} permutations, seed {})",
            settings.quantile, settings.permutations, settings.seed
        ),
        Threshold::Fixed(_) => format!("screened {width}, with τ{tau} set by hand"),
        Threshold::Theory(guess) => format!(
            "took its width and τ from the theory's formula, with s0 = {} and C = {}",
            guess.s0, guess.constant
        ),
    };
    let shortest = if fit.estimator.penalty == Penalty::L0 {
        format!(" Segments held at least {}.", counted(settings.min_length, "value"))
    } else {
        String::new()
    };
    let paper = format!(
        "Of Wang and Yu's estimators we fitted “{}”, with λ = {} chosen {lambda}.{shortest} Algorithm 1 {selection}. The sources pooled, {}, were {}. {}",
        fit.estimator.name(),
        brief(fit.lambda),
        if settings.pooling == Pooling::Equal { "with equal weights" } else { "by precision" },
        names(&fit.sources),
        panel.scale_note.as_ref().map_or("", |note| &note.message),
    );
    vec![data, answer, paper, format!("Reference: {WANG_AND_YU}")]
}

pub fn sparse_methods(report: &SparseReport) -> Vec<String> {
    let settings = &report.settings;
    let told: String = [("s", settings.s), ("s0", settings.s0), ("σ", settings.sigma)]
        .into_iter()
        .filter_map(|(name, value)| Some(format!(", {name} = {}", brief(value?))))
        .collect();
    let notes: String = report.fit.notes.iter().map(|note| format!(" {}", note.message)).collect();
    let (columns, groups, rows) = (
        counted(report.scales.len(), "column"),
        counted(report.group_names.len(), "group"),
        counted(report.observed.len(), "row"),
    );
    vec![
        format!("{} was regressed on {columns} in {groups}, over {rows}, by the “{}” method of {PROGRAM} (seed {}{told}).{notes}", report.response, settings.method.name(), settings.seed),
        "The adaptive fit follows the package ADSIHT. DSIHT's rank rule is a reconstruction from the paper's prose. Its refit, its constant and the averaged method are terrace's own.".to_owned(),
        format!("References: {DOUBLE_SPARSE}"),
    ]
}
