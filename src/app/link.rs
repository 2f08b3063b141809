//! The page's end of a worker: one job in flight, and only the newest waiting.

use std::{any::Any, cell::Cell, marker::PhantomData, rc::Rc};

use futures_channel::oneshot;
use js_sys::Date;
use leptos::prelude::*;
use terrace::worker::{Cause, Failure, Garbled, Job, Packet, Reply, Wire};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{MessageEvent, Worker, WorkerOptions};

use crate::lasting::LastingSignal;
use crate::timing::pause;

/// After this many milliseconds, starting a new worker is quicker than waiting for a job.
const LONG_JOB: f64 = 150.0;
const SLOW_JOB: f64 = 1500.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Activity {
    #[default]
    Idle,
    /// The task and the share of it done, once the worker has said.
    Working(Option<(String, f64)>),
    Cancelled,
}

/// A job's output, whatever its type.
type Output = Box<dyn Any>;

struct Order {
    open: fn(&Packet) -> Result<Output, Garbled>,
    job: Packet,
    done: Box<dyn FnOnce(Result<Output, Failure>)>,
    has_crashed: bool,
}

struct Running {
    worker: Worker,
    wire: Rc<Cell<Wire>>,
    is_ready: bool,
    sent_at: f64,
    _listeners: [Closure<dyn FnMut(MessageEvent)>; 2],
}

impl Drop for Running {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

#[derive(Default)]
struct State {
    running: Option<Running>,
    in_flight: Option<Order>,
    waiting: Option<Order>,
}

/// All of a link that does not depend on its kind of job, so that it is compiled once.
#[derive(Clone, Copy)]
pub struct Line {
    name: &'static str,
    state: StoredValue<State, LocalStorage>,
    pub activity: LastingSignal<Activity>,
}

pub struct Link<J>(Line, PhantomData<fn(J)>);

impl<J> Clone for Link<J> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<J> Copy for Link<J> {}

impl<J> std::ops::Deref for Link<J> {
    type Target = Line;

    fn deref(&self) -> &Line {
        &self.0
    }
}

impl<J: Job> Link<J> {
    /// The worker starts with the first job.
    pub fn new() -> Self {
        Self(Line::new(J::WORKER), PhantomData)
    }

    /// A job that is still waiting gives way to this one, and its `done` is never called.
    pub fn send(self, job: J, done: impl FnOnce(Result<J::Output, Failure>) + 'static) {
        let open = |reply: &Packet| Ok(Box::new(reply.open::<(Reply, J::Output)>()?.1) as Output);
        let done = |output: Result<Output, Failure>| {
            done(output.and_then(|output| Ok(*output.downcast().map_err(|_| Garbled)?)))
        };
        self.0.send(Order { job: Packet::of(&job), open, done: Box::new(done), has_crashed: false });
    }

    /// Does one job and then ends the worker, to free its memory. `None` if it was stopped or gave way.
    pub async fn once(self, job: J) -> Option<Result<J::Output, Failure>> {
        let (sender, receiver) = oneshot::channel();
        self.stop(Activity::Idle);
        self.send(job, move |result| {
            self.stop(Activity::Idle);
            sender.send(result).ok();
        });
        receiver.await.ok()
    }
}

impl Line {
    fn new(name: &'static str) -> Self {
        Self { name, state: StoredValue::new_local(State::default()), activity: LastingSignal::default() }
    }

    fn send(self, order: Order) {
        self.state.write_value().waiting = Some(order);
        if !self.is_busy() {
            self.activity.set(Activity::Working(None));
        }
        self.dispatch();
    }

    pub fn is_busy(self) -> bool {
        matches!(*self.activity.read_untracked(), Activity::Working(_))
    }

    fn has_run_for(self, milliseconds: f64) -> bool {
        self.state.with_value(|state| {
            state.in_flight.is_some()
                && state.running.as_ref().is_some_and(|running| Date::now() - running.sent_at > milliseconds)
        })
    }

    /// Ends a job that has run for long. A short one is quicker to wait for.
    pub fn drop_long_job(self) {
        if self.has_run_for(LONG_JOB) || matches!(*self.activity.read_untracked(), Activity::Working(Some(_)))
        {
            self.stop(Activity::Idle);
        }
    }

    /// Ends a job only if it has far to go, as the next would reuse the stages that it finishes.
    pub fn drop_slow_job(self) {
        let has_far_to_go =
            matches!(*self.activity.read_untracked(), Activity::Working(Some((_, done))) if done < 0.25);
        if has_far_to_go && self.has_run_for(SLOW_JOB) {
            self.stop(Activity::Idle);
        }
    }

    /// Ends the worker, with whatever it was doing and all that it remembers.
    pub fn stop(self, activity: Activity) {
        self.state.set_value(State::default());
        self.activity.set(activity);
    }

    /// A large message takes several tasks to copy, and the worker may be stopped in between.
    fn still_has(self, worker: &Worker) -> bool {
        let has = |state: &State| state.running.as_ref().is_some_and(|running| running.worker == *worker);
        self.state.try_with_value(has) == Some(true)
    }

    fn dispatch(self) {
        let started = self.state.try_update_value(|state| -> Result<(), JsValue> {
            if state.in_flight.is_some() || state.waiting.is_none() {
                return Ok(());
            }
            let running = match &mut state.running {
                Some(running) => running,
                empty => empty.insert(self.start()?),
            };
            if let Some(order) = state.waiting.take_if(|_| running.is_ready) {
                running.sent_at = Date::now();
                spawn_local(self.post(running.worker.clone(), running.wire.clone(), order.job.clone()));
                state.in_flight = Some(order);
            }
            Ok(())
        });
        if let Some(Err(_)) = started {
            self.recover();
        }
    }

    async fn post(self, worker: Worker, kept: Rc<Cell<Wire>>, job: Packet) {
        let mut wire = kept.take();
        let (message, buffers) = wire.pack(&job, pause).await;
        kept.set(wire);
        if self.still_has(&worker) && worker.post_message_with_transfer(&message, &buffers).is_err() {
            self.recover();
        }
    }

    fn start(self) -> Result<Running, JsValue> {
        let folder =
            document().query_selector("meta[name=workers]")?.and_then(|meta| meta.get_attribute("content"));
        let options = WorkerOptions::new();
        options.set_name(self.name);
        let worker =
            Worker::new_with_options(&format!("{}/worker.js", folder.unwrap_or_default()), &options)?;
        let speaker = worker.clone();
        let listeners: [Closure<dyn FnMut(MessageEvent)>; 2] = [
            Closure::new(move |event: MessageEvent| spawn_local(self.hear(speaker.clone(), event.data()))),
            Closure::new(move |_| self.recover()),
        ];
        worker.set_onmessage(Some(listeners[0].as_ref().unchecked_ref()));
        worker.set_onerror(Some(listeners[1].as_ref().unchecked_ref()));
        Ok(Running { worker, wire: Rc::default(), is_ready: false, sent_at: 0.0, _listeners: listeners })
    }

    async fn hear(self, worker: Worker, message: JsValue) {
        let packet = Wire::default().unpack(message, pause).await;
        if !self.still_has(&worker) {
            return;
        }
        match packet.and_then(|packet| Ok((packet.open()?, packet))) {
            Ok((Reply::Ready, _)) => {
                self.state.update_value(|state| {
                    state.running.iter_mut().for_each(|running| running.is_ready = true)
                });
                self.dispatch();
            }
            Ok((Reply::Progress { task, done }, _)) => {
                self.activity.set(Activity::Working(Some((task, done))))
            }
            Ok((Reply::Done(result), packet)) => {
                let Some(open) = self.state.read_value().in_flight.as_ref().map(|order| order.open) else {
                    return;
                };
                let output = result.and_then(|()| Ok(open(&packet)?));
                if packet.is_intricate() {
                    pause().await;
                }
                if self.still_has(&worker) {
                    let order = self.state.write_value().in_flight.take();
                    self.finish(order, output);
                }
            }
            Err(_) => self.recover(),
        }
    }

    fn finish(self, order: Option<Order>, result: Result<Output, Failure>) {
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
