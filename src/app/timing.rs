//! Putting work off: for a while, to the next task, or to a frame with time to spare.

use std::{cell::RefCell, collections::VecDeque, time::Duration};

use js_sys::{Date, Promise};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// A frame takes on no more work after this many milliseconds.
const FRAME_BUDGET: f64 = 10.0;

// See assets/page.js.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = terraceTiming, js_name = nextTask)]
    fn next_task() -> Promise;
    #[wasm_bindgen(js_namespace = terraceTiming, js_name = atRest)]
    fn first_rest() -> Promise;
}

/// Lets the browser paint and take input.
pub async fn pause() {
    JsFuture::from(next_task()).await.ok();
}

/// Waits until the first screen has its results.
pub async fn at_rest() {
    JsFuture::from(first_rest()).await.ok();
}

/// A timer that holds only the latest thing to do. It ends with the component that made it.
#[derive(Clone, Copy)]
pub struct Delay(StoredValue<Option<TimeoutHandle>>);

impl Delay {
    pub fn new() -> Self {
        let delay = Self(StoredValue::new(None));
        on_cleanup(move || _ = delay.cancel());
        delay
    }

    pub fn restart(self, wait: Duration, work: impl FnOnce() + 'static) {
        self.cancel();
        let run = move || {
            self.0.set_value(None);
            work();
        };
        self.0.set_value(set_timeout_with_handle(run, wait).ok());
    }

    /// Whether there was anything to cancel.
    pub fn cancel(self) -> bool {
        self.0.try_update_value(Option::take).flatten().inspect(TimeoutHandle::clear).is_some()
    }
}

thread_local! {
    static FOR_FRAMES: RefCell<VecDeque<Box<dyn FnOnce()>>> = RefCell::default();
}

/// Does `work` before the next paint or, if much is queued before it, a later one.
pub fn in_a_frame(work: impl FnOnce() + 'static) {
    FOR_FRAMES.with_borrow_mut(|queue| {
        if queue.is_empty() {
            request_animation_frame(fill_frame);
        }
        queue.push_back(Box::new(work));
    });
}

fn fill_frame() {
    let start = Date::now();
    while let Some(work) = FOR_FRAMES.with_borrow_mut(VecDeque::pop_front) {
        work();
        if Date::now() - start >= FRAME_BUDGET && FOR_FRAMES.with_borrow(|queue| !queue.is_empty()) {
            return request_animation_frame(fill_frame);
        }
    }
}
