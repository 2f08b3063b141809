//! The page's end of a worker: one job in flight, and only the newest waiting.

use leptos::prelude::*;
use terrace::worker::{Cause, Failure, Job, Reply, Wire};
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Worker, WorkerOptions};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Activity {
    #[default]
    Idle,
    /// The task and the share of it done, once the worker has said.
    Working(Option<(String, f64)>),
    Cancelled,
}

type Done<J> = Box<dyn FnOnce(Result<<J as Job>::Output, Failure>)>;

struct Order<J: Job> {
    job: J,
    done: Done<J>,
    has_crashed: bool,
}

struct Running {
    worker: Worker,
    wire: Wire,
    is_ready: bool,
    _listeners: [Closure<dyn FnMut(MessageEvent)>; 2],
}

impl Drop for Running {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

struct State<J: Job> {
    running: Option<Running>,
    in_flight: Option<Order<J>>,
    waiting: Option<Order<J>>,
}

pub struct Link<J: Job> {
    state: StoredValue<State<J>, LocalStorage>,
    pub activity: RwSignal<Activity>,
}

impl<J: Job> Clone for Link<J> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<J: Job> Copy for Link<J> {}

impl<J: Job> Link<J> {
    /// The worker starts with the first job.
    pub fn new() -> Self {
        let state = StoredValue::new_local(State { running: None, in_flight: None, waiting: None });
        Self { state, activity: RwSignal::default() }
    }

    /// A job that is still waiting gives way to this one, and its `done` is never called.
    pub fn send(self, job: J, done: impl FnOnce(Result<J::Output, Failure>) + 'static) {
        self.state.write_value().waiting = Some(Order { job, done: Box::new(done), has_crashed: false });
        if !self.is_busy() {
            self.activity.set(Activity::Working(None));
        }
        self.dispatch();
    }

    pub fn is_busy(self) -> bool {
        matches!(*self.activity.read_untracked(), Activity::Working(_))
    }

    /// Ends a job that has run long enough to report progress. A short one is quicker to wait for.
    pub fn drop_long_job(self) {
        if matches!(*self.activity.read_untracked(), Activity::Working(Some(_))) {
            self.stop(Activity::Idle);
        }
    }

    /// Ends the worker, with whatever it was doing and all that it remembers.
    pub fn stop(self, activity: Activity) {
        self.state.set_value(State { running: None, in_flight: None, waiting: None });
        self.activity.set(activity);
    }

    fn dispatch(self) {
        let posted = self.state.try_update_value(|state| -> Result<(), JsValue> {
            if state.in_flight.is_some() || state.waiting.is_none() {
                return Ok(());
            }
            let running = match &mut state.running {
                Some(running) => running,
                empty => empty.insert(self.start()?),
            };
            if let Some(order) = state.waiting.take_if(|_| running.is_ready) {
                let (message, buffers) = running.wire.pack(&state.in_flight.insert(order).job)?;
                running.worker.post_message_with_transfer(&message, &buffers)?;
            }
            Ok(())
        });
        if let Some(Err(_)) = posted {
            self.recover();
        }
    }

    fn start(self) -> Result<Running, JsValue> {
        let folder =
            document().query_selector("meta[name=workers]")?.and_then(|meta| meta.get_attribute("content"));
        let options = WorkerOptions::new();
        options.set_name(J::WORKER);
        let worker =
            Worker::new_with_options(&format!("{}/worker.js", folder.unwrap_or_default()), &options)?;
        let listeners: [Closure<dyn FnMut(MessageEvent)>; 2] = [
            Closure::new(move |event: MessageEvent| self.hear(&event.data())),
            Closure::new(move |_| self.recover()),
        ];
        worker.set_onmessage(Some(listeners[0].as_ref().unchecked_ref()));
        worker.set_onerror(Some(listeners[1].as_ref().unchecked_ref()));
        Ok(Running { worker, wire: Wire::default(), is_ready: false, _listeners: listeners })
    }

    fn hear(self, message: &JsValue) {
        match Wire::default().unpack::<Reply<J::Output>>(message) {
            Ok(Reply::Ready) => {
                self.state.update_value(|state| {
                    state.running.iter_mut().for_each(|running| running.is_ready = true)
                });
                self.dispatch();
            }
            Ok(Reply::Progress { task, done }) => self.activity.set(Activity::Working(Some((task, done)))),
            Ok(Reply::Done(result)) => {
                let order = self.state.write_value().in_flight.take();
                self.finish(order, result);
            }
            Err(_) => self.recover(),
        }
    }

    fn finish(self, order: Option<Order<J>>, result: Result<J::Output, Failure>) {
        let is_waiting = self.state.read_value().waiting.is_some();
        self.activity.set(if is_waiting { Activity::Working(None) } else { Activity::Idle });
        self.dispatch();
        if let Some(order) = order {
            (order.done)(result);
        }
    }

    /// The page holds all the data, so a new worker can take over. A job gets one more try.
    fn recover(self) {
        let order = self.state.try_update_value(|state| {
            state.running = None;
            state.waiting.take().or(state.in_flight.take())
        });
        match order.flatten() {
            Some(order) if !order.has_crashed => {
                self.state.write_value().waiting = Some(Order { has_crashed: true, ..order });
                self.dispatch();
            }
            order => {
                let message = "the work stopped unexpectedly, perhaps for lack of memory or of a connection. Your data is intact";
                self.finish(order, Err(Failure::new(Cause::Worker, message)));
            }
        }
    }
}
