use terrace::analysis::{Request, Session};
use terrace::export::Sheet;
use terrace::lab::*;
use terrace::solve::Penalty;
use terrace::{Series, import};

use crate::support::*;

fn starred(trials: usize, contenders: &[Contender]) -> Study {
    let sweep = Sweep::of(&Scenario::STARRED, Setting::Signal, &[0.5], contenders).unwrap();
    Study { title: String::new(), sweeps: vec![sweep], trials, seed: 1 }
}

#[test]
fn the_l1_losses_agree_with_the_authors_code() {
    let contenders = [Contender::Alone, Contender::One, Contender::Informative, Contender::Selected]
        .map(|kind| kind(Penalty::L1));
    let results = starred(400, &contenders).run().unwrap();
    let [summary] = &results.summaries(&results.study.sweeps[0])[..] else { panic!() };
    // The last is by the text's rule, for which no standard error is given: this is that of the code's.
    for (k, (mean, error)) in
        [(0.2296, 0.0093), (0.1426, 0.0070), (0.0270, 0.0009), (0.0401, 0.0017)].into_iter().enumerate()
    {
        assert_close(
            &[summary.means[k]],
            &[mean],
            2.5 * f64::hypot(error, summary.standard_errors[k]),
            contenders[k],
        );
    }
}

#[test]
fn the_order_in_which_batches_arrive_changes_nothing() {
    let study = starred(17, &[Contender::Selected(Penalty::L0), Contender::Adaptive]);
    let mut backwards = Results::new(study.clone()).unwrap();
    backwards.batches().iter().rev().for_each(|batch| backwards.record(batch, batch.run().unwrap()));
    assert_eq!(backwards, study.run().unwrap());
    assert_eq!(backwards.progress(), (17, 17));
}

#[test]
fn a_figures_panels_share_their_starred_cell() {
    let sweeps = Figure::One.sweeps(Placement::Random, &Figure::One.contenders());
    assert_eq!(sweeps.len(), 8);
    assert_eq!(Results::new(Study { sweeps, ..starred(100, &[]) }).unwrap().progress(), (0, 2600));
}

#[test]
fn draws_follow_the_papers_design() {
    let changes =
        |draw: &Draw| (1..100).filter(|&bin| draw.truth[bin] != draw.truth[bin - 1]).collect::<Vec<_>>();
    assert_eq!(
        changes(&Scenario { shape: Shape::Uneven, ..Scenario::STARRED }.draw(1)),
        [31, 36, 39, 45, 49, 57, 64, 77, 97]
    );
    let draw = Scenario::STARRED.draw(1);
    assert_close(&[draw.discrepancies[0], draw.discrepancies[10]], &[0.2 * 0.25, 0.2 * 9.0], 1e-12, "H α²");
    assert!(
        Scenario::FALLING
            .draw(1)
            .sources
            .iter()
            .map(|source| source.values.len())
            .eq((1..=10).rev().map(|k| 200 * k))
    );

    let (rates, cost) = (Rates::new(&draw, &[0, 1]), 10.0 * (1.0 + 10f64.ln()));
    let search = 9.0 * (100f64 / 9.0).ln();
    assert_close(
        &[rates.fluctuation, rates.bias, rates.alone, rates.lower_bound],
        &[cost / 400.0, 0.05, cost / 100.0, search / 400.0 + 0.05],
        1e-12,
        "rates",
    );
}

#[test]
fn only_equal_weights_have_a_turning_point() {
    let variances = pooled_variances(&(1..=10).rev().map(|k| 200 * k).collect::<Vec<_>>());
    assert_eq!(variances.windows(2).position(|pair| pair[1].0 > pair[0].0), Some(7));
    assert!(variances.windows(2).all(|pair| pair[1].1 < pair[0].1));
}

#[test]
fn a_link_gives_its_scene_back_and_any_damage_is_noticed() {
    for scene in LESSONS.iter().map(Lesson::scene) {
        assert_eq!(Scene::from_link(&scene.to_link()), Ok(scene.clone()));
        let draw = scene.scenario.draw(1);
        Session::default()
            .report(
                &Request { settings: scene.settings, ..Request::new(draw.target, draw.sources) },
                false,
                &mut |_, _| {},
            )
            .unwrap();
    }
    let link = Scene::default().to_link();
    for place in 1..link.len() {
        let altered = format!(
            "{}{}{}",
            &link[..place],
            if &link[place..=place] == "A" { "B" } else { "A" },
            &link[place + 1..]
        );
        assert_eq!(
            [&link[..place], &altered].map(Scene::from_link),
            [const { Err(LabError::DamagedLink) }; 2],
            "{place}"
        );
    }
    assert_eq!(Scene::from_link("2.abc.0"), Err(LabError::NewerLink));
    let huge = Scene { scenario: Scenario { bins: 1 << 30, ..Scenario::STARRED }, ..Scene::default() };
    assert!(matches!(Scene::from_link(&huge.to_link()), Err(LabError::Range { name: "bins", .. })));
}

#[test]
fn a_version_1_link_still_gives_the_same_data() {
    let scene = Scene::from_link(include_str!("../fixtures/link-v1.txt").trim()).unwrap();
    assert_eq!(
        (scene.seed, &scene.scenario.shape, scene.settings.width),
        (7, &Shape::Drawn(vec![0.0, 2.5]), Some(40))
    );
    let draw = scene.scenario.draw(scene.seed.into());
    assert_close(
        &[draw.target.values[99], draw.sources[19].values[0]],
        &[2.2405553506932647, -1.1303023804228853],
        1e-12,
        "the draw",
    );
}

#[test]
fn downloaded_data_reads_back() {
    let draw = Scenario::STARRED.draw(1);
    let read = |sheet: Sheet| {
        import::read_table(sheet.separated(b',').as_bytes(), &Default::default()).unwrap().series
    };
    assert_eq!(
        (&read(Sheet::of_target(&draw))[0], &read(Sheet::of_series(&Vec::from_iter(&draw.sources)))),
        (&draw.target, &draw.sources)
    );
}

#[test]
fn table_one_gives_the_papers_numbers_on_its_data() {
    let Some(reference) = reference("air-quality") else { return };
    let case = &reference["targets"]["paris"];
    let weekly: Vec<f64> =
        floats(&case["train"]).into_iter().zip(floats(&case["test"])).flat_map(<[f64; 2]>::from).collect();
    let sources = items(&case["source_order"])
        .iter()
        .map(|name| Series::undated("", floats(&reference["sources"][name.as_str().unwrap()])));
    let errors =
        table_one(&Request::new(Series::undated("", weekly), sources.collect()), &mut |_, _| {}).unwrap();
    assert_close(&[errors[0].error, errors[3].error], &[0.9872, 0.9205], 5e-5, "l1 alone, and T-[K]");
}
