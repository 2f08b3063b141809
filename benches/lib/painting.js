// Times the page from an input event to the frame that shows its result.

/** @typedef {import("../../tests/support/site.js").Visit} Visit */

/**
 * Sets a control to each value in turn, and gives the milliseconds until the fit is painted.
 * @param {Visit} visit
 * @param {string} label
 * @param {(string | number)[]} values
 * @returns {Promise<number[]>}
 */
export function timeEach(visit, label, values) {
  return visit.control(label).evaluate(async (/** @type {HTMLInputElement} */ control, values) => {
    const canvas = /** @type {Element} */ (document.querySelector(".fit canvas"));
    const isSlider = control.type === "range";
    const times = [];
    if (isSlider) control.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
    for (const value of values) {
      await new Promise((done) => setTimeout(done, 20 + 17 * Math.random()));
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
  }, values);
}

/** @param {number} stops */
export const sweep = (stops) => Array.from({ length: stops }, (_, i) => Math.round(5 + (390 * i) / (stops - 1)));

/**
 * Starts watching, and gives a way to ask for the longest task since. Browsers report only those over 50 ms.
 * @param {Visit} visit
 */
export async function watchMainThread(visit) {
  const seen = await visit.page.evaluateHandle(() => {
    /** @type {number[]} */
    const durations = [];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
    return durations;
  });
  return async () => (await seen.evaluate((durations) => Math.max(0, ...durations.splice(0)))) || "under 50";
}
