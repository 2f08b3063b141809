//! Settings beyond the paper's, each built to trouble an estimator in one way.

use super::{Lengths, Noise, Others, Scenario, Shape};

#[derive(Clone, Copy, Debug)]
pub struct Preset {
    pub name: &'static str,
    change: fn(&mut Scenario),
}

impl Preset {
    /// Each starts from 100 bins with 6 random changes, and 10 sources of 700 points that match.
    pub fn scenario(&self) -> Scenario {
        let mut scenario = Scenario {
            shape: Shape::Random(6),
            sources: 10,
            informative: 10,
            points: 700,
            share: 0.0,
            ..Scenario::STARRED
        };
        (self.change)(&mut scenario);
        scenario
    }
}

const fn preset(name: &'static str, change: fn(&mut Scenario)) -> Preset {
    Preset { name, change }
}

pub const PRESETS: [Preset; 25] = [
    preset("Sources all match", |_| {}),
    preset("One source of 200 points", |s| (s.sources, s.points) = (1, 200)),
    preset("Mixed lengths and noise", |s| (s.lengths, s.points) = (Lengths::Mixed, 2000)),
    preset("Each deviates along a quarter", |s| (s.informative, s.others) = (0, Others::Quarters)),
    preset("2 match, 8 share another signal", |s| (s.informative, s.others) = (2, Others::OneUnrelated)),
    preset("All lack one bump", |s| (s.informative, s.others) = (0, Others::LackBump)),
    preset("All offset by 1", |s| (s.informative, s.others) = (0, Others::Offset)),
    preset("Each in other units", |s| (s.informative, s.others) = (0, Others::OtherUnits)),
    preset("Same dates, other levels", |s| (s.informative, s.others) = (0, Others::SameDates)),
    preset("Each unrelated", |s| (s.informative, s.others) = (0, Others::Unrelated)),
    preset("All share one unrelated signal", |s| (s.informative, s.others) = (0, Others::OneUnrelated)),
    preset("Heavy-tailed noise", |s| s.noise = Noise::Heavy),
    preset("Autocorrelated noise", |s| s.autocorrelation = 0.5),
    preset("A target that never changes", |s| s.shape = Shape::Random(0)),
    preset("A smooth target", |s| s.shape = Shape::Smooth),
    preset("A short target", |s| (s.bins, s.points, s.shape) = (20, 140, Shape::Random(2))),
    preset("A long target", |s| (s.bins, s.points, s.shape) = (1000, 7000, Shape::Random(20))),
    preset("3 match, 57 unrelated", |s| (s.sources, s.informative, s.others) = (60, 3, Others::Unrelated)),
    preset("60 unrelated", |s| (s.sources, s.informative, s.others) = (60, 0, Others::Unrelated)),
    preset("Skewed noise", |s| s.noise = Noise::Skewed),
    preset("Noise with a loud stretch", |s| s.noise = Noise::Uneven),
    preset("Noise that grows", |s| s.noise = Noise::Growing),
    preset("Small changes", |s| s.signal = 0.15),
    preset("Many changes", |s| s.shape = Shape::Random(25)),
    preset("Sources no denser than the target", |s| s.points = 100),
];
