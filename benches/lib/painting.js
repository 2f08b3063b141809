// Times the page from an input event to the frame that shows its result.

/** @typedef {import("../../tests/support/site.js").Visit} Visit */

/**
 * Sets a control to each value in turn, and gives the milliseconds until the fit is painted.
 * @param {Visit} visit
 * @param {string} label
 * @param {(string | number)[]} values
 * @param {number} rest The least time between two, in milliseconds.
 * @returns {Promise<number[]>}
 */
export function timeEach(visit, label, values, rest = 20) {
  return visit.control(label).evaluate(async (/** @type {HTMLInputElement} */ control, { values, rest }) => {
    const canvas = /** @type {Element} */ (document.querySelector(".fit canvas"));
    const isSlider = control.type === "range";
    const times = [];
    if (isSlider) control.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
    for (const value of values) {
      await new Promise((done) => setTimeout(done, rest * (1 + Math.random())));
      const start = performance.now();
      control.value = String(value);
      control.dispatchEvent(new Event(isSlider ? "input" : "change", { bubbles: true }));
      // A chart sets its canvas's size as it draws. A message posted then arrives after that frame is painted.
      await new Promise((done) => {
        const observer = new MutationObserver(() => {
          observer.disconnect();
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = done;
          port2.postMessage(0);
        });
        observer.observe(canvas, { attributeFilter: ["width"] });
      });
      times.push(performance.now() - start);
    }
    if (isSlider) control.dispatchEvent(new PointerEvent("pointerup", { bubbles: true }));
    return times;
  }, { values, rest });
}

/**
 * Presses each key on the first time chart, and gives the milliseconds until the next paint.
 * @param {Visit} visit
 * @param {string[]} keys
 */
export async function timeKeys(visit, keys) {
  const chart = visit.page.getByRole("group", { name: /^Time chart/ }).first();
  const press = (/** @type {Element} */ element, /** @type {string} */ key) =>
    new Promise((done) => {
      const start = performance.now();
      element.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      setTimeout(() => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start))));
    });
  const times = [];
  for (const key of keys) times.push(await chart.evaluate(press, key));
  return times;
}

/** @param {number} stops */
export const sweep = (stops) => Array.from({ length: stops }, (_, i) => Math.round(5 + (390 * i) / (stops - 1)));

/** For a page to run as it starts. Browsers report only the tasks of over 50 ms. */
export function watchMainThread() {
  /** @type {number[]} */
  const longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
  Object.assign(self, { longTasks });
}

/**
 * The most processor time that the main thread gave to one task during `work`, in milliseconds. On few
 * cores a task also waits for the workers, which the browser's own figure includes.
 * @param {Visit} visit
 * @param {() => Promise<unknown>} work
 */
export async function busiestTask({ page }, work) {
  const browser = /** @type {import("playwright-core").Browser} */ (page.context().browser());
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await work();
  /** @type {{ name: string, pid: number, tid: number, tdur?: number, args: { name?: string } }[]} */
  const events = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
  const mains = events.filter(({ args }) => args?.name === "CrRendererMain");
  const tasks = events.filter(({ name, pid, tid }) => name === "RunTask" && mains.some((main) => main.pid === pid && main.tid === tid));
  return tasks.reduce((most, { tdur = 0 }) => Math.max(most, tdur), 0) / 1000;
}

/** The longest task since this was last asked. @param {Visit} visit */
export async function longestTask(visit) {
  return Number(await visit.page.evaluate("Math.max(0, ...longTasks.splice(0))")) || "under 50";
}
