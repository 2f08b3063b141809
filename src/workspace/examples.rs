use std::sync::Arc;

use super::{Contents, DataFile, Origin, Workspace};
use crate::lab::Scenario;
use crate::series::calendar::month_start;
use crate::series::{Coarsening, Growth, Period, Summary, Transform};
use crate::{Numbers, Series};

const THINNED: &str = "The target is monthly too: we thinned it to one month in three.";
const CREDIT: &str =
    "Data: US Bureau of Labor Statistics, through vega-datasets. BLS.gov cannot vouch for analyses of it.";

/// Data that comes with the site.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Example {
    Unemployment,
    Jobs,
    Simulated,
}

impl Example {
    pub const ALL: [Self; 3] = [Self::Unemployment, Self::Jobs, Self::Simulated];

    pub fn title(self) -> &'static str {
        match self {
            Self::Unemployment => "US unemployment by industry",
            Self::Jobs => "US jobs gained by sector",
            Self::Simulated => "The paper's Scenario 1",
        }
    }

    /// What a first visit opens on. It stands apart so that the others need not load with it.
    pub fn first() -> Workspace {
        let series = monthly(include_str!("../../assets/examples/unemployment-across-industries.csv"), 2000);
        Self::Unemployment.of(
            series,
            "Manufacturing",
            format!("Unemployment rate in percent. {THINNED} {CREDIT}"),
        )
    }

    pub fn open(self) -> Workspace {
        match self {
            Self::Unemployment => Self::first(),
            Self::Jobs => self.of(
                monthly(include_str!("../../assets/examples/us-employment.csv"), 2006),
                "Durable goods",
                format!("Thousands of jobs, as the change on the month before. {THINNED} {CREDIT}"),
            ),
            Self::Simulated => {
                let draw = Scenario::default().draw(1);
                let credit = "Simulated as in Wang and Yu: the level changes every 10 points, and sources 1 to 10 are the informative ones.";
                self.of([draw.target].into_iter().chain(draw.sources).collect(), "Target", credit.to_owned())
            }
        }
    }

    fn of(self, series: Vec<Series>, target: &str, credit: String) -> Workspace {
        let contents = Arc::new(Contents::of(series));
        let file =
            DataFile { id: 0, name: self.title().to_owned(), origin: Origin::Example { credit }, contents };
        let mut workspace = Workspace::default();
        workspace.change_data(|data| (data.target, data.files) = (file.find(target), vec![file]));
        if self == Self::Jobs {
            let gains = Transform { change: Some(Growth::Difference), ..Transform::default() };
            workspace.change_data(|data| data.transforms.extend(data.files[0].ids().map(|id| (id, gains))));
        }
        if self != Self::Simulated {
            let summary = Summary::Thin { weekday: Summary::MIDWEEK };
            workspace.framing.coarsening = Some(Coarsening { period: Period::Quarter, summary });
        }
        workspace
    }
}

/// The bundled files are complete and plain, so the importer need not be loaded for them.
fn monthly(text: &str, first_year: i32) -> Vec<Series> {
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').skip(1).collect()).collect();
    let times: Numbers =
        (0..rows.len() as i32 - 1).map(|month| month_start(12 * first_year + month)).collect();
    let values = |column: usize| {
        rows[1..].iter().map(|row| row[column].parse().unwrap_or(f64::NAN)).collect::<Numbers>()
    };
    rows[0]
        .iter()
        .enumerate()
        .map(|(column, name)| Series::dated(*name, times.clone(), values(column)))
        .collect()
}
