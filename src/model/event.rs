//! Things that happen to a series at one bin.

/// The first three disturb the state of that index, and the last the value alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Step,
    /// A change of slope. At the first bin it is the trend itself.
    Bend,
    /// A jolt to the lasting noise, which dies away.
    Shock,
    Spike,
}

/// One number for each [`Kind`].
pub(super) type ByKind<T = f64> = [T; 4];

impl Kind {
    pub const ALL: ByKind<Self> = [Self::Step, Self::Bend, Self::Shock, Self::Spike];

    /// Whether it bears on the whole series from there on, and not only on the bins nearby.
    pub fn is_permanent(self) -> bool {
        matches!(self, Self::Step | Self::Bend)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Event {
    pub bin: usize,
    pub kind: Kind,
    /// The prior variance of its size, over the noise's.
    pub variance: f64,
}

impl Event {
    pub fn place(&self) -> (usize, Kind) {
        (self.bin, self.kind)
    }
}
