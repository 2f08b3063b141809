//! Six live scenes to teach from.

use super::{Scenario, Scene, Setting};
use crate::analysis::{Borrow, Estimator};
use crate::solve::Penalty::{self, L0, L1};

/// What a lesson lets one change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Lambda,
    Penalty,
    Tau,
    /// The number of sources, and how they are pooled.
    Pooling,
    Slider(Setting),
}

pub struct Lesson {
    pub title: &'static str,
    pub text: &'static str,
    /// The contents of a MathML `math` element.
    pub formula: &'static str,
    pub task: &'static str,
    pub controls: &'static [Control],
    scenario: fn() -> Scenario,
    /// The bold estimator, then the overlays.
    estimators: &'static [(Borrow, Penalty)],
}

impl Lesson {
    pub fn scene(&self) -> Scene {
        let mut scene = Scene { scenario: (self.scenario)(), ..Scene::default() };
        scene.settings.overlays =
            self.estimators.iter().cloned().map(|(borrow, penalty)| Estimator { borrow, penalty }).collect();
        scene.settings.estimator = scene.settings.overlays[0].clone();
        scene.settings.is_adaptive = false;
        scene
    }
}

fn alone() -> Scenario {
    Scenario { sources: 0, signal: 0.8, ..Scenario::STARRED }
}

fn one_source(points: usize) -> Scenario {
    Scenario { sources: 1, points, share: 0.0, ..Scenario::STARRED }
}

pub static LESSONS: [Lesson; 6] = [
    Lesson {
        title: "What λ does",
        text: "A fit has two costs: missing the points, and moving. λ is the price of moving. When it is low, the fit chases every point. When it is high, the fit will not move at all.",
        formula: "<mfrac><mn>1</mn><mrow><mn>2</mn><mi>n</mi></mrow></mfrac><mo>∑</mo><msup><mrow><mo>(</mo><msub><mi>y</mi><mi>i</mi></msub><mo>−</mo><msub><mi>θ</mi><mi>i</mi></msub><mo>)</mo></mrow><mn>2</mn></msup><mo>+</mo><mi>λ</mi><mo>∑</mo><mrow><mo>|</mo><msub><mi>θ</mi><mrow><mi>i</mi><mo>+</mo><mn>1</mn></mrow></msub><mo>−</mo><msub><mi>θ</mi><mi>i</mi></msub><mo>|</mo></mrow>",
        task: "Drag λ from end to end. Can you beat the true error that cross-validation, under Auto, gets?",
        controls: &[Control::Lambda],
        scenario: alone,
        estimators: &[(Borrow::None, L1)],
    },
    Lesson {
        title: "L1 against L0",
        text: "L1 pays for the size of each step, so it shrinks large steps and scatters small ones. L0 pays the same for any step, so it takes few, at full size. When it misses one, it misses it entirely.",
        formula: "<mo>∑</mo><mrow><mo>|</mo><msub><mi>θ</mi><mrow><mi>i</mi><mo>+</mo><mn>1</mn></mrow></msub><mo>−</mo><msub><mi>θ</mi><mi>i</mi></msub><mo>|</mo></mrow><mspace width=\"1em\"/><mtext>or</mtext><mspace width=\"1em\"/><mo>∑</mo><mn>𝟙</mn><mrow><mo>{</mo><msub><mi>θ</mi><mrow><mi>i</mi><mo>+</mo><mn>1</mn></mrow></msub><mo>≠</mo><msub><mi>θ</mi><mi>i</mi></msub><mo>}</mo></mrow>",
        task: "Weaken the signal, then strengthen it. Which penalty has the lower error at each end?",
        controls: &[Control::Slider(Setting::Signal), Control::Penalty],
        scenario: alone,
        estimators: &[(Borrow::None, L0), (Borrow::None, L1)],
    },
    Lesson {
        title: "Why a higher frequency helps",
        text: "This source has the target's signal and as much noise, but several points in each of the target's bins. Averaging them cancels noise. So the error falls with the source's length, and not the target's.",
        formula: "<mtext>error</mtext><mo>≲</mo><mfrac><mrow><mo>(</mo><msub><mi>s</mi><mn>0</mn></msub><mo>+</mo><mn>1</mn><mo>)</mo><mspace width=\"0.2em\"/><mi>log</mi><mspace width=\"0.2em\"/><msub><mi>n</mi><mn>0</mn></msub></mrow><msub><mi>n</mi><mi>k</mi></msub></mfrac>",
        task: "Lengthen the source tenfold. By how much does the error fall?",
        controls: &[Control::Slider(Setting::Points)],
        scenario: || one_source(200),
        estimators: &[(Borrow::All, L1), (Borrow::None, L1)],
    },
    Lesson {
        title: "When borrowing hurts",
        text: "A fit to a source inherits the source's faults. Averaging removes its noise, but not its distance δ from the target. Once that bias outgrows the noise saved, the target alone does better.",
        formula: "<mtext>error</mtext><mo>≲</mo><mfrac><mrow><mo>(</mo><msub><mi>s</mi><mn>0</mn></msub><mo>+</mo><mn>1</mn><mo>)</mo><mspace width=\"0.2em\"/><mi>log</mi><mspace width=\"0.2em\"/><msub><mi>n</mi><mn>0</mn></msub></mrow><msub><mi>n</mi><mi>k</mi></msub></mfrac><mo>+</mo><mfrac><msup><mrow><mo>‖</mo><mi>δ</mi><mo>‖</mo></mrow><mn>2</mn></msup><msub><mi>n</mi><mi>k</mi></msub></mfrac>",
        task: "Shift the source until borrowing does worse than the target alone. What happens to the adaptive estimator's error?",
        controls: &[Control::Slider(Setting::Pull)],
        scenario: || one_source(1500),
        estimators: &[(Borrow::All, L1), (Borrow::None, L1)],
    },
    Lesson {
        title: "How Algorithms 1 and 2 choose",
        text: "Algorithm 1 measures each source's distance from the target by its largest deviations, and keeps those within τ. Algorithm 2 sets τ by shuffling the nearest source's noise, to see how far away a good source can look.",
        formula: "<mtext>keep</mtext><mspace width=\"0.4em\"/><mi>k</mi><mspace width=\"0.4em\"/><mtext>if</mtext><mspace width=\"0.4em\"/><munder><mo>∑</mo><mrow><mi>t</mi><mspace width=\"0.2em\"/><mtext>largest</mtext></mrow></munder><mfrac><msup><mrow><mo>(</mo><msubsup><mi>y</mi><mi>j</mi><mrow><mo>(</mo><mi>k</mi><mo>)</mo></mrow></msubsup><mo>−</mo><msub><mi>y</mi><mi>j</mi></msub><mo>)</mo></mrow><mn>2</mn></msup><msub><mi>n</mi><mi>k</mi></msub></mfrac><mo>≤</mo><mi>τ</mi>",
        task: "Raise τ past the gap. How much does the first bad source cost?",
        controls: &[Control::Tau],
        scenario: || Scenario { sources: 10, informative: 5, ..Scenario::STARRED },
        estimators: &[(Borrow::Selected, L1)],
    },
    Lesson {
        title: "Why more sources can be worse",
        text: "Every source here is good, but each is shorter than the last. A plain mean gives a short, noisy source as much say as a long one, so past the eighth the pool gets noisier. Weighing by precision removes that turning point.",
        formula: "<mi>V</mi><mo>=</mo><mfrac><mn>1</mn><msup><mi>K</mi><mn>2</mn></msup></mfrac><mo>∑</mo><mfrac><mn>1</mn><msub><mi>n</mi><mi>k</mi></msub></mfrac><mspace width=\"1em\"/><mtext>or</mtext><mspace width=\"1em\"/><mfrac><mn>1</mn><mrow><mo>∑</mo><msub><mi>n</mi><mi>k</mi></msub></mrow></mfrac>",
        task: "Add sources one at a time, and watch V. Then pool by precision.",
        controls: &[Control::Pooling],
        scenario: || Scenario { sources: 4, share: 0.0, ..Scenario::FALLING },
        estimators: &[(Borrow::All, L1)],
    },
];
