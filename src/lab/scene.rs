//! Everything that the Lab shows, in a form that fits in an address.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize};

use super::{LabError, Scenario};
use crate::analysis::{Borrow, Estimator, Settings};
use crate::solve::Penalty;
use crate::transfer::Scale;

/// Of the link format. A change to `Scenario` or `Settings` that an old link cannot be read into needs
/// a new version, and a migration in [`Scene::from_link`].
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    pub scenario: Scenario,
    pub seed: u32,
    pub settings: Settings,
}

impl Default for Scene {
    fn default() -> Self {
        let overlays = vec![Estimator { borrow: Borrow::None, penalty: Penalty::L1 }];
        Self {
            scenario: Scenario::STARRED,
            seed: 5,
            settings: Settings { overlays, scale: Scale::None, ..Settings::default() },
        }
    }
}

impl Scene {
    /// `version.contents.checksum`, of characters that are safe in an address.
    pub fn to_link(&self) -> String {
        let json = serde_json::to_vec(self).unwrap_or_default();
        format!("{VERSION}.{}.{:08x}", URL_SAFE_NO_PAD.encode(&json), crc32fast::hash(&json))
    }

    pub fn from_link(link: &str) -> Result<Self, LabError> {
        let mut parts = link.split('.');
        match parts.next().and_then(|version| version.parse::<u32>().ok()) {
            Some(VERSION) => {}
            Some(version) if version > VERSION => return Err(LabError::NewerLink),
            _ => return Err(LabError::DamagedLink),
        }
        let json = parts.next().and_then(|contents| URL_SAFE_NO_PAD.decode(contents).ok());
        let json = json.filter(|json| parts.eq([format!("{:08x}", crc32fast::hash(json)).as_str()]));
        let scene: Self =
            json.and_then(|json| serde_json::from_slice(&json).ok()).ok_or(LabError::DamagedLink)?;
        scene.scenario.check().map(|()| scene)
    }

    /// Changes the scenario, unless that makes it too large. Estimators forget sources that are gone.
    pub fn change_scenario(&mut self, change: impl FnOnce(&mut Scenario)) -> Result<(), LabError> {
        let mut scenario = self.scenario.clone();
        change(&mut scenario);
        scenario.check()?;
        self.settings.renumber_sources(|k| (k < scenario.sources).then_some(k));
        self.scenario = scenario;
        Ok(())
    }
}
