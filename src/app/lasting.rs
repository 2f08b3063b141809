//! Signals and memos that outlive the views that read them.
//!
//! Leptos leaves a view that is gone among the subscribers of all that it read, which costs memory for
//! good, and time at each change. These note their subscribers, and now and then shed the dead ones.

use std::{cell::RefCell, ops::DerefMut, panic::Location};

use leptos::prelude::*;
use leptos::reactive::graph::{AnySource, AnySubscriber, Observer, Source, Subscriber, ToAnySource};
use rustc_hash::FxHashSet;

/// The dead are shed after this many reads, or as many as there were subscriptions left last time.
const READS_BETWEEN_SWEEPS: usize = 500;

#[derive(Clone, Copy, Default)]
pub struct Lasting<S>(S);

pub type LastingSignal<T> = Lasting<RwSignal<T>>;
pub type LastingMemo<T> = Lasting<Memo<T>>;

#[derive(Default)]
struct Subscriptions {
    all: FxHashSet<(AnySource, AnySubscriber)>,
    reads_left: usize,
}

thread_local! {
    static SUBSCRIPTIONS: RefCell<Subscriptions> = RefCell::default();
}

fn subscribe(source: AnySource) {
    let Some(subscriber) = Observer::get() else { return };
    subscriber.add_source(source.clone());
    source.add_subscriber(subscriber.clone());
    SUBSCRIPTIONS.with_borrow_mut(|Subscriptions { all, reads_left }| {
        all.insert((source, subscriber));
        if *reads_left == 0 {
            for (source, subscriber) in all.extract_if(|(_, subscriber)| subscriber.1.strong_count() == 0) {
                source.remove_subscriber(&subscriber);
            }
            *reads_left = READS_BETWEEN_SWEEPS.max(all.len());
        }
        *reads_left -= 1;
    });
}

impl<T: Send + Sync + 'static> LastingSignal<T> {
    pub fn new(value: T) -> Self {
        Self(RwSignal::new(value))
    }
}

impl<T: PartialEq + Send + Sync + 'static> LastingMemo<T> {
    pub fn new(compute: impl Fn(Option<&T>) -> T + Send + Sync + 'static) -> Self {
        Self(Memo::new(compute))
    }
}

impl<T: Send + Sync + 'static> Track for LastingSignal<T> {
    fn track(&self) {
        if !self.0.is_disposed() {
            subscribe(self.0.to_any_source());
        }
    }
}

impl<T: Send + Sync + 'static> Track for LastingMemo<T> {
    fn track(&self) {
        if self.0.try_read_untracked().is_some() {
            subscribe(ArcMemo::from(self.0).to_any_source());
        }
    }
}

impl<S: DefinedAt> DefinedAt for Lasting<S> {
    fn defined_at(&self) -> Option<&'static Location<'static>> {
        self.0.defined_at()
    }
}

impl<S: IsDisposed> IsDisposed for Lasting<S> {
    fn is_disposed(&self) -> bool {
        self.0.is_disposed()
    }
}

impl<S: ReadUntracked> ReadUntracked for Lasting<S> {
    type Value = S::Value;

    fn try_read_untracked(&self) -> Option<S::Value> {
        self.0.try_read_untracked()
    }
}

impl<S: Notify> Notify for Lasting<S> {
    fn notify(&self) {
        self.0.notify();
    }
}

impl<S: Write> Write for Lasting<S> {
    type Value = S::Value;

    fn try_write(&self) -> Option<impl UntrackableGuard<Target = S::Value>> {
        self.0.try_write()
    }

    fn try_write_untracked(&self) -> Option<impl DerefMut<Target = S::Value>> {
        self.0.try_write_untracked()
    }
}

impl<T: Clone + Send + Sync + 'static> From<LastingSignal<T>> for Signal<T> {
    fn from(signal: LastingSignal<T>) -> Self {
        Self::derive(move || signal.get())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dead_readers_are_shed_and_live_ones_still_hear() {
        let owner = Owner::new();
        owner.set();
        let signal = LastingSignal::new(1);
        let double = LastingMemo::new(move |_| 2 * signal.get());
        let reader = || ArcMemo::new(move |_| signal.get() + double.get());
        let (live, dead) = (reader(), reader());
        assert_eq!((live.get_untracked(), dead.get_untracked()), (3, 3));
        let subscriber = leptos::reactive::graph::ToAnySubscriber::to_any_subscriber(&dead);
        drop(dead);
        (0..10 * READS_BETWEEN_SWEEPS).for_each(|_| _ = reader().get_untracked());
        SUBSCRIPTIONS.with_borrow(|kept| {
            assert!(kept.all.len() < 2 * READS_BETWEEN_SWEEPS);
            assert!(kept.all.iter().all(|(_, other)| *other != subscriber));
        });
        signal.set(2);
        assert_eq!(live.get_untracked(), 6);
    }
}
