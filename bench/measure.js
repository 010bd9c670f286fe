// How a calculator page is timed. It knows nothing of wavefit, so any page can be held to it.

/** @import { Browser, Page } from "playwright-core" */

const NETWORK = { offline: false, latency: 60, downloadThroughput: 9e6 / 8, uploadThroughput: 9e6 / 8 };

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * @param {number} count
 * @param {(run: number) => Promise<number>} measure
 */
export async function medianOf(count, measure) {
  const values = [];
  for (let run = 0; run < count; run++) values.push(await measure(run));
  return median(values);
}

/**
 * A page in a new profile, so with a cold cache.
 * @param {Browser} browser
 * @param {{ cpu?: number, network?: boolean }} slowdown
 */
export async function freshPage(browser, { cpu = 1, network = false }) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 1200 }, serviceWorkers: "block" });
  const page = await context.newPage();
  const devtools = await context.newCDPSession(page);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: cpu });
  if (network) {
    await devtools.send("Network.enable");
    await devtools.send("Network.emulateNetworkConditions", NETWORK);
  }
  return page;
}

/**
 * From navigation until `selector` holds a digit and is painted, on a throttled line and CPU.
 * @param {Browser} browser
 * @param {string} url
 * @param {string} selector
 * @param {string} [setUp] a script for a page that shows no result by itself
 * @returns {Promise<{ ms: number, bytes: number }>}
 */
export async function firstResult(browser, url, selector, setUp = "") {
  const page = await freshPage(browser, { cpu: 4, network: true });
  await page.addInitScript(setUp);
  await page.addInitScript((selector) => {
    const measured = new Promise((resolve) => {
      const report = () => {
        const entries = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")];
        const sizes = entries.map((entry) => Reflect.get(entry, "encodedBodySize"));
        resolve({ ms: performance.now(), bytes: sizes.reduce((sum, size) => sum + size) });
      };
      const poll = () => (/\d/.test(document.querySelector(selector)?.textContent ?? "") ? setTimeout(report) : requestAnimationFrame(poll));
      requestAnimationFrame(poll);
    });
    Reflect.set(window, "measured", measured);
  }, selector);
  await page.goto(url);
  const result = await page.evaluate("measured");
  await page.context().close();
  return result;
}

/**
 * The median time from an edit to the end of the frame that shows it. Each edit is made as a
 * frame begins, so no wait for the display's next tick is counted.
 * @param {Page} page
 * @param {string} selector the input
 * @param {string[]} values typed in turn
 * @param {string} [submit] a button to press after each edit, on a page that needs one
 */
export function keystroke(page, selector, values, submit) {
  return medianOf(31, (run) =>
    page.evaluate(
      async ({ selector, value, submit }) => {
        const input = /** @type {HTMLInputElement} */ (document.querySelector(selector));
        await new Promise((idle) => setTimeout(() => requestAnimationFrame(idle), 50));
        const start = performance.now();
        input.value = value;
        for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
        if (submit) /** @type {HTMLElement} */ (document.querySelector(submit)).click();
        await new Promise((painted) => setTimeout(painted));
        return performance.now() - start;
      },
      { selector, value: values[run % values.length], submit },
    ),
  );
}
