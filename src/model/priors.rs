//! Every number that the adaptive estimator assumes, in one table. `docs/adaptive.md` has the model.
//!
//! | Tag | Where the number comes from |
//! | --- | --- |
//! | Derived | Arithmetic, or a published result |
//! | Tuned | Chosen by measurement, on seeds other than those that the docs report |
//! | Set | Chosen once by judgement, or as the meaning of a word in the answer, and not searched over |
//! | Effort | Trades time for exactness, and is no belief about the data |
//!
//! Variances are relative to the noise's, and evidence is in natural logarithms.

/// A negative binomial prior on a count. After `k` events, the odds of another are `(shape + k) × ratio`.
#[derive(Clone, Copy)]
pub struct Rate {
    pub shape: f64,
    pub ratio: f64,
}

/// Sizes that fall from `top`, each `ratio` times the next.
#[derive(Clone, Copy)]
pub struct Ladder {
    top: f64,
    ratio: f64,
}

impl Ladder {
    pub fn at(self, rung: usize) -> f64 {
        self.top / self.ratio.powi(rung as i32)
    }
}

const fn rate(shape: f64, ratio: f64) -> Rate {
    Rate { shape, ratio }
}

macro_rules! priors {
    ($($tag:ident $name:ident: $type:ty = $value:expr, $meaning:literal;)*) => {
        $(#[doc = concat!(stringify!($tag), ". ", $meaning)] pub const $name: $type = $value;)*
    };
}

priors! {
    // Events
    Tuned WHITE_STEPS: Rate = rate(1.0, 0.42), "Steps in white noise.";
    Tuned STEPS: Rate = rate(3.0, 0.14), "Steps in noise that lasts.";
    Tuned OWN_STEPS: Rate = rate(19.0, 0.2), "The same, against the sources: relations break often.";
    Tuned BENDS: Rate = rate(1.0, 0.3), "Bends.";
    Tuned SHOCKS: Rate = rate(1.0, 0.25), "Shocks.";
    Set SPIKES: Rate = rate(1.0, 0.5), "Spikes.";
    Set TREND_ODDS: f64 = 0.5, "That the level has a slope from the start.";
    Tuned STEP_VARIANCE: f64 = 6.0, "Of a step in white noise.";
    Tuned STEP_IN_LASTING_NOISE: f64 = 3.0, "It grows by this many times, where all the noise lasts.";
    Tuned BEND_VARIANCE: f64 = 600.0, "Of what a slope adds over the whole span.";
    Set BEND_OVER_WANDERING: f64 = 0.5, "Of a slope, over that of a wandering level's move.";
    Set SPIKE_VARIANCE: f64 = 25.0, "Of a spike or a shock.";
    Set START_VARIANCE: f64 = 10.0, "A free first level is priced as if it had this variance.";
    Tuned SLOWEST_SHOCK: f64 = 0.75, "In noise that persists more than this, a shock is a step.";

    // Noise
    Set NOISE_KINDS: [[f64; 2]; 3] = [[0.35, 0.2], [0.25, 0.05], [0.08, 0.07]], "White, swinging, gliding; each without and with drift.";
    Set STEADY_NOISE_KINDS: [f64; 2] = [0.6, 0.03], "White and swinging, where the level may only step.";
    Set SWING_PERSISTENCE: [f64; 5] = [0.3, 0.55, 0.75, 0.87, 0.95], "Its AR(1) coefficients.";
    Set SWING_STRENGTH: [f64; 3] = [50.0, 1.0, 0.15], "Its disturbance's variance, over the white noise's.";
    Set GLIDE_PERSISTENCE: [f64; 3] = [0.5, 0.85, 0.98], "Its AR(1) coefficients.";
    Set GLIDE: Ladder = Ladder { top: 16.0, ratio: 8.0 }, "Its disturbance's variance.";
    Set DRIFT: Ladder = Ladder { top: 16.0, ratio: 4.0 }, "The random walk's.";
    Tuned WEAKEST_WANDERING: f64 = 3.0, "Those ladders end at this over n², and over n.";
    Set NOISE_CHANGE_PRICE: f64 = 3.0, "Of a change in the noise's size at a step. Elsewhere log n is added.";
    Set SHORTEST_STRETCH: usize = 10, "Values between two such changes.";
    Set QUIETEST: f64 = 0.001, "No stretch has less than this share of the usual variance.";
    Set SPIKE_AS_NOISE: f64 = 9.0, "A spike counts as this squared error towards the noise's size.";
    Tuned UNREST_ODDS: f64 = 2.0, "That the noise grows with the sources' moves, by each of two powers.";
    Tuned UNREST_BINS: (usize, usize) = (1, 1), "Those moves are averaged this far back and ahead.";
    Tuned LEAST_UNREST: f64 = 0.5, "And this is added.";

    // Levels in white noise
    Tuned LEVELS: f64 = 0.5, "Their weight in the fit, against the search's under white noise.";
    Tuned LEVELS_FOR_LISTING: f64 = 0.02, "That is multiplied by this where steps are listed.";
    Tuned USUAL_CHANGES: f64 = 3.0, "The number expected.";
    Tuned LEAST_SPREAD: f64 = 0.25, "The least variance of the levels.";
    Set OUTLIERS: f64 = 0.01, "The share of outliers.";
    Set AT_ZERO: f64 = 0.5, "The chance that a difference from the sources is nil.";
    Tuned SHORTNESS: f64 = 5.0, "The noise is taken to be larger by this over n.";

    // Scales
    Set LOG_ODDS: f64 = 0.13, "That parts multiply, and do not add.";
    Set LOG_RANGE: f64 = 1.5, "Another scale is tried where the largest value is this many times the least.";
    Set LOG_QUANTA: f64 = 10.0, "Counts with a median up to this take roots, and larger ones logs.";
    Set LOG_OFFSET: f64 = 0.05, "Of the median, added before the log of a series that touches zero.";
    Derived ROOT_OFFSET: f64 = 0.375, "Anscombe's, which steadies the variance of counts.";
    Set LEAST_SPIKE: f64 = 2.5, "In units of the values' rounding.";
    Set WILD: f64 = 1000.0, "A lone value this many deviations out is an error.";

    // Cycles
    Set FEWEST_CYCLES: f64 = 1.9, "That the span must hold.";
    Set HARMONIC_BANDS: [&[usize]; 3] = [&[2, 8], &[3, 13], &[2, 6, 12]], "Where each band ends, by the day, week and year.";
    Set HARMONIC_DECAY: f64 = 0.7, "The power by which higher harmonics are smaller.";
    Set LONGEST_PERIOD: usize = 60, "That is sought in a series with no dates.";
    Set PLAIN_PERIOD: (f64, f64) = (3.0, 0.8), "Its moves must correlate by this many standard errors, and this share of the best lag's.";
    Tuned CYCLE_ODDS: f64 = 0.3, "That a band is in.";
    Tuned CYCLE_VARIANCE: f64 = 0.5, "The least, of its first coefficient.";
    Tuned TERM_LADDER: f64 = 3.0, "A term's variance is its least, times a power of this.";
    Tuned TERM_RUNG_PRICE: f64 = 1.0, "Of each power.";

    // Hypotheses
    Tuned TEMPER: f64 = 0.75, "Their evidence counts by this share.";
    Tuned ALONE: f64 = 0.2, "The weight of no source helping.";
    Tuned REGRESSED: f64 = 0.4, "Of a regression on the sources.";
    Tuned MATCHED: f64 = 1.0, "Of the sources being in the target's units.";
    Tuned EQUAL: f64 = 2.0, "Times that, of the target being their pool.";
    Tuned NEARLY_EQUAL: f64 = 0.2, "Or nearly so.";
    Tuned EQUAL_IN_PLACES: f64 = 0.1, "Or so in places.";
    Set DATED: f64 = 0.03, "Of the target sharing only their dates.";
    Set NEAR_VARIANCES: (f64, f64) = (0.05, 0.2), "Of a nearly equal target's offset, and of its steps.";
    Set APART_VARIANCE: f64 = 1.5, "Of the offset of one that is equal in places.";
    Set PARTING_ODDS: f64 = 0.1, "That a matched target steps against its pool where the pool steps.";
    Set DATED_ODDS: f64 = 4.0, "That a target which shares dates steps there.";
    Tuned UNPROVEN: f64 = 0.15, "A match's band allows a bias of this times the variance of the target's mean.";
    Set LEAN_REACH: f64 = 3.0, "The fit leans towards values up to this many deviations away.";

    // Regression on the sources
    Tuned FACTOR_ODDS: f64 = 5.0, "That the first common factor is in, and that the others are.";
    Tuned FACTOR_VARIANCE: f64 = 0.1, "The least, of what they add to a move.";
    Tuned SINGLES_EXPECTED: f64 = 2.0, "Sources that count on their own.";
    Set APART_BY_NOISE: f64 = 0.1, "Times these odds where no noise lasts through a bin; its root for the first factor.";
    Tuned SOURCE_VARIANCE: f64 = 1.0, "The least, of what one adds to a move.";
    Tuned MOVE_MEMORY: f64 = 0.9, "Sources are compared by their moves, summed with this decay.";
    Set LARGEST_MOVE: f64 = 5.0, "In deviations, where sources are scaled and compared.";
    Set LONGEST_LEAD: isize = 3, "In bins, either way.";
    Set LEAD_PRICE: f64 = 4.0, "Of any lead or lag.";
    Set NOISE_APART_ODDS: f64 = 5.0, "That the sources' noise is not the target's too.";
    Set FEWEST_LAPS: usize = 4, "Cycles from which a source's usual moves are told.";
    Set LONE_SPIKE: f64 = 10.0, "A source's spike is removed past this size, or its square for an only source,";
    Set SPIKE_OVER_OTHERS: f64 = 3.0, "if it is also this many times any other source's there.";
    Set FEWEST_SHARED: usize = 2, "Bins in which a source and the target must both have values.";
    Set MOST_MISSING: f64 = 0.7, "Sources are absent where this much of their weight is.";
    Set LONGEST_BRIDGE: (usize, f64) = (3, 0.02), "They are trusted across this many bins, or this share of all.";
    Set COPY_SHARE: f64 = 0.08, "Sources that leave less of the target's noise than this hold the target.";
    Set FEWEST_FOR_COPY: usize = 6, "Values from which that can be told.";

    // Pooling in the target's units
    Set FARTHEST: f64 = 6.0, "A source this many of the target's deviations away is in other units.";
    Tuned DEVIATIONS: (f64, f64) = (5.0, 16.0), "A source deviates by the first over √n, up to the second, in its own noise.";
    Tuned DEVIATION_BLUR: f64 = 0.17, "Of the gap between two such sizes.";
    Tuned AGREEMENT_WITHIN: (f64, f64) = (0.05, 0.8), "Bounds on the prior share of bins at which it agrees.";
    Tuned STANDING_POWER: i32 = 3, "It is weighed by this power of that share, over the best source's.";
    Tuned STEADFAST: f64 = 0.9, "With this share it vouches for the pool.";
    Tuned VOUCHING: f64 = 1.5, "What each after the first adds to the pool's log odds,";
    Tuned MOST_VOUCHERS: usize = 3, "up to this many.";
    Tuned PICKING_DOUBT: f64 = 0.3, "What a pool of one loses, times the log of the number of sources.";
    Tuned LASTING_DOUBT: f64 = 12.0, "What a pool of few loses, times the share of noise that lasts through a bin.";
    Set WILD_IN_POOL: f64 = 8.0, "A value this many deviations from the pool has half its weight.";
    Set POOL_OUTLIERS: f64 = 1e-3, "A pool's share of outliers is this, to the power of its sources,";
    Set POOL_WITNESSES: f64 = 4.0, "up to this many.";
    Set SOURCE_NOISE_CHANGE: f64 = 3.0, "The price of a change in a source's noise, in multiples of log n.";
    Set SIGNIFICANT: f64 = 4.0, "Squared standard errors, from which a ratio of variances is believed.";
    Derived LOG_VARIANCE: f64 = 4.5, "The variance of a trimmed log variance, times the number of differences.";
    Derived MEDIAN_VARIANCE: f64 = std::f64::consts::FRAC_PI_2, "Of a median, over a mean's.";

    // Origins
    Tuned ORIGINS: [f64; 3] = [0.8, 0.02, 0.18], "Where the two part, the target moved; both did; the sources did.";
    Set FOLLOWS: f64 = 0.85, "That the target follows a step in sources that it is regressed on.";
    Set FOLLOWS_MATCH: f64 = 0.99, "Or in those that it matches, where its own model has weighed parting.";
    Set MISSED_SAY: f64 = 1.5, "A step that only the target's own fit lists counts by this times its say.";
    Set SHOWN: f64 = 2.5, "Standard errors, from which a series shows a step at a given date.";

    // The answer
    Derived BAND: f64 = 1.96, "Deviations in a 95% interval.";
    Set LISTED_FROM: f64 = 0.5, "The probability from which an event is listed.";
    Set OUTLIER_FROM: f64 = 0.8, "And from which a value is an outlier.";
    Set KEPT_FROM: f64 = 0.1, "A source is used with this share of the largest weight.";
    Set RANGE_HOLDS: f64 = 0.98, "A range of dates grows until it holds this probability,";
    Tuned RANGE_DENSITY: f64 = 0.08, "by bins with this share of its peak's.";
    Tuned RUN_OVER_BACKGROUND: f64 = 5.0, "A peak has a probability of this over n,";
    Set RUN_DENSITY: f64 = 0.05, "or of this.";
    Set LEAST_BASE: f64 = 0.01, "There is no percent of a level under this share of the next.";
    Tuned STEP_OVER_PACE: f64 = 1.5, "A step in a wandering level is this many times its usual move,";
    Set PACE_BINS: usize = 8, "over this many bins on each side.";
    Set BRIEF_SHARE: f64 = 0.01, "Steps that are undone within this share of the span are a move,";
    Set BRIEF_BINS: (usize, usize) = (3, 21), "kept within these bins, the first only for a series with a cycle.";
    Set RETURNS_WITHIN: f64 = 0.35, "They are undone when this share is left.";
    Set RECURS_FROM: f64 = 0.5, "A step recurs in a year that has this share of it,";
    Set RECURS_WITHIN_DAYS: f64 = 8.0, "within this many days.";
    Set LARGE_MOVE: f64 = 0.8, "Deviations by which a move passes the largest that chance would give.";
    Set MOVE_WIDTHS: [usize; 7] = [2, 4, 6, 9, 14, 24, 48], "The lengths over which moves are sought,";
    Set FEWEST_WINDOWS: usize = 6, "if the series is this many times as long.";
    Set MOST_MOVES: usize = 4, "Gradual moves that are named.";
    Set NOTABLE_NOISE_CHANGE: f64 = 1.5, "The ratio of deviations that is listed.";
    Set PARTLY_FROM: f64 = 0.1, "A target also moves on its own, if its own level varies by this.";
    Set NOTABLE_TREND: f64 = 1.0, "A level that ranges over this many deviations has a trend,";
    Set ONE_WAY: f64 = 0.7, "which rises or falls if it ends this share of its range from its start.";

    // Effort
    Effort NEARBY: usize = 2, "Bins within which events compete.";
    Effort SEARCH_ROUNDS: usize = 40, "Of a climb, at most.";
    Effort BEND_ROUNDS: usize = 3, "Of a climb by bends alone.";
    Effort SELECTION_ROUNDS: usize = 3, "Of choosing terms.";
    Effort ADAPTING_ROUNDS: usize = 2, "Of refitting the noise's size, and held terms.";
    Effort CONSENSUS_ROUNDS: usize = 3, "Of pooling.";
    Effort FACTOR_ROUNDS: usize = 6, "Of subspace iteration.";
    Effort PATIENCE: f64 = 4.0, "A climb ends if this many rounds like its last would not do.";
    Effort LEAST_PROMISE: f64 = 6.0, "Squared standard errors, below which no spike is weighed.";
    Effort WINDOWS: [usize; 6] = [2, 4, 8, 16, 32, 64], "Widths that first steps are sought with,";
    Effort PLAIN_STEP: f64 = 1.4, "from this times log n in squared standard errors.";
    Effort PRESUMED_RUNG: usize = 4, "Where a cycle's variance starts.";
    Effort PLACES_PER_EVENT: f64 = 2.0, "A guess at the bins that an event could be at.";
    Effort WORTH_SPREADING: f64 = 2.5, "Within this of the best, a noise's neighbours are tried.";
    Effort WORTH_WEIGHING: f64 = 5.0, "Within this, an account's evidence is worked out.";
    Effort WORTH_SEARCHING: f64 = 8.0, "Within this, it is searched.";
    Effort SLACK: f64 = 2.0, "A distant one is allowed this times √n more,";
    Effort SLACK_PER_EVENT: f64 = 3.0, "and this for each event.";
    Effort MOST_NOISES: usize = 32, "That are tried for one model.";
    Effort LEAST_WEIGHT: f64 = 0.03, "Of the best account's, below which one is not worked out.";
    Effort LEAST_CHANCE: f64 = 0.01, "Below which an event is not followed up.";
    Effort NOISE_CHANGE_PROPOSED: f64 = 1.5, "The price at which a change in the noise is tried, in multiples of log n.";
    Effort SQUARES_WITHIN: (f64, f64) = (0.1, 60.0), "The floor and the cap of the squared errors that it is sought in.";
    Effort EXACT_WORK: f64 = 1e6, "Past this many bins times columns squared, coefficients are held,";
    Effort BINS_PER_HELD_COLUMN: f64 = 20.0, "if each has this many values.";
    Effort LONG: usize = 5000, "Bins past which only the best start is searched,";
    Effort SETTLED: f64 = 1e-4, "and a climb ends once a round gains less than this for each.";
    Effort COARSE: usize = 2, "The resolution of levels that are only scored.";
    Effort FINE: usize = 8, "And of those that reach the result.";
    Effort FACTORS: usize = 9, "Common factors.";
    Effort SINGLES: usize = 8, "The likeliest sources, which are tried on their own.";
    Effort SAMPLE_ROWS: usize = 2048, "Bins that factors and usual moves are told from.";
    Effort COPY_ROWS: usize = 400, "Bins that copies are sought in.";
    Effort MOST_PARTS: usize = 64, "Of a sum.";
    Effort LEAST_STANDING: (f64, f64) = (0.02, 0.002), "Of the best source's agreement, to be pooled, and to be tried again.";
    Effort LEAST_POOLED: f64 = 1e-4, "Of the usual weight, below which a pool has a gap.";
    Effort COINCIDE: f64 = 0.02, "Two pools that differ by this share of their variance are one.";
    Effort WORTH_POOLING: f64 = 30.0, "An equal target joins a pool that is less than this many times as precise.";

    // Floating point
    Derived LEAST_NOISE: f64 = 1e-4, "Of the largest move. Variances then span 1e8, and keep half their digits.";
    Derived WIDEST: f64 = 1e9, "The largest variance, which stands for an unknown one.";
    Derived LEAST_VARIANCE: f64 = 1e-12, "Of a source's noise, over its values'.";
    Derived LARGEST_LOG: f64 = 20.0, "Beyond which odds and levels are not raised.";
}
