//! The minimax rates, and the regime that a space is in.

use leptos::prelude::*;
use terrace::chart::{Frame, sparse};
use terrace::export::script::literal;
use terrace::sparse::rates::{Setup, Space};
use terrace::wording::{brief, sentence};
use terrace::worker::LocationJob;

use super::Provenance;
use crate::link::{Activity, Link};
use crate::takeaway::{Dossier, offer};
use crate::widgets::{Chart, Pointer, Select, Slider, Table, options};

#[component]
pub(super) fn Rates() -> impl IntoView {
    let setup = RwSignal::new(Setup::default());
    let (link, simulated) = (Link::<LocationJob>::new(), RwSignal::new(None));
    Effect::new(move || {
        link.send(LocationJob(setup.get()), move |error| simulated.set(error.ok().flatten()))
    });
    let space = Memo::new(move |_| setup.read().space);
    let rate = move || setup.read().rate();
    let slider = move |label: &'static str,
                       scale: (f64, f64, f64),
                       spaces: &'static [Space],
                       field: fn(&mut Setup) -> &mut f64| {
        view! {
            <div hidden=move || !spaces.is_empty() && !spaces.contains(&space.get())>
                <Slider label scale range=0.0..=f64::MAX value=Signal::derive(move || *field(&mut setup.get())) set=move |value| *field(&mut setup.write()) = value />
            </div>
        }
    };
    let headline = move || match rate() {
        Ok(rate) if rate.outside.is_some() => "This is outside the theorem's range.".to_owned(),
        Ok(rate) => format!("The minimax rate is {}, up to a constant.", brief(rate.total())),
        Err(error) => sentence(&error.to_string()),
    };
    let remark = move || {
        rate().ok().map(|rate| {
            rate.outside.map_or(format!("The regime is {}.", rate.regime.name()), |condition| {
                format!("It needs {condition}.")
            })
        })
    };
    let rows = Signal::derive(move || {
        let proven = rate().ok().filter(|rate| rate.outside.is_none());
        let terms =
            proven.iter().flat_map(|rate| rate.terms.iter().copied().chain([("The rate", rate.total())]));
        let rows =
            terms.chain(simulated.get().map(|error| ("DSIHT, simulated at its worst signal height", error)));
        [vec!["Term".to_owned(), "Squared error".to_owned()]]
            .into_iter()
            .chain(rows.map(|(name, value)| vec![name.to_owned(), brief(value)]))
            .collect()
    });
    offer(move || {
        Some(Dossier {
            answer: headline(),
            sections: vec![("Settings", remark().into_iter().chain([literal(&setup.get())]).collect())],
            ..Dossier::default()
        })
    });
    let pointer = move |action: Pointer, frame: Frame| {
        if let Pointer::Press(x, y) | Pointer::Drag(x, y) = action {
            let [u, q] =
                [frame.x.value(x), frame.y.value(y)].map(|value| (100.0 * value).round().max(1.0) / 100.0);
            setup.update(|setup| *setup = Setup { space: Space::LuLq, u, q, ..*setup });
        }
    };
    let spaces = [
        (Space::L0L0, "l0(l0): count both"),
        (Space::L0Lq, "l0(lq): count the groups"),
        (Space::LuLq, "lu(lq): count neither"),
    ];
    view! {
        <main class="screen two" aria-busy=move || matches!(*link.activity.read(), Activity::Working(_)).to_string()>
            <section class="side data" aria-label="The space and its parameters">
                <div class="group">
                    <h2>"The space"</h2>
                    <Select label="Space" options=options(&spaces) value=space set=move |space| setup.write().space = space />
                    {slider("Groups that matter, s", (1.0, 50.0, 1.0), &[Space::L0L0, Space::L0Lq], |setup| &mut setup.s)}
                    {slider("Entries that matter in each, s₀", (1.0, 30.0, 1.0), &[Space::L0L0], |setup| &mut setup.s0)}
                    {slider("Across groups, u", (0.01, 1.0, 0.01), &[Space::LuLq], |setup| &mut setup.u)}
                    {slider("Within groups, q", (0.01, 1.0, 0.01), &[Space::L0Lq, Space::LuLq], |setup| &mut setup.q)}
                    {slider("Radius, R", (0.1, 10.0, 0.1), &[Space::L0Lq, Space::LuLq], |setup| &mut setup.radius)}
                </div>
                <div class="group">
                    <h2>"The problem"</h2>
                    {slider("Groups, m", (2.0, 500.0, 1.0), &[], |setup| &mut setup.m)}
                    {slider("Entries in a group, d", (2.0, 200.0, 1.0), &[], |setup| &mut setup.d)}
                    {slider("Observations, n", (10.0, 2000.0, 10.0), &[], |setup| &mut setup.n)}
                    {slider("Noise, σ", (0.1, 5.0, 0.1), &[], |setup| &mut setup.sigma)}
                </div>
            </section>
            <div class="fit sheets">
                <h2 id="headline" class="headline short" aria-live="polite">{headline}</h2>
                <p class="aside">{remark}" Here w = σ²/n."</p>
                <div class="evidence">
                    <section>
                        <h2>"Regimes"</h2>
                        <p class="aside">"Pale parts are outside the theorem's range. Click to move there."</p>
                        <Chart plot=Signal::derive(move || Some(sparse::regimes(&setup.get()))) label="The regimes over u and q" class="tall" pointer />
                    </section>
                    <section class="terms">
                        <h2>"The rate's terms"</h2>
                        <p class="aside">"The best worst-case squared error, when each coefficient is seen with noise. Only l0(l0) has an estimator to simulate. We could not confirm a rate for lq(l0)."</p>
                        <Table label="Table of terms" rows />
                    </section>
                </div>
                <Provenance />
            </div>
        </main>
    }
}
