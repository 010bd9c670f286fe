// What a test file needs:
//
//   const site = await useSite();
//   test("shows the answer", async (t) => {
//     const page = await site.open(t, "device=h100-sxm&local=256");
//     await eventually(() => page.textContent("output[name=occupancy]"), /100/);
//   });

import assert from "node:assert/strict";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./browser.js";
import { mounted, watchedPage } from "./page.js";
import { serve } from "./server.js";

export { accessibilityViolations } from "./accessibility.js";
export { serveHost } from "./host.js";
export { scratchFolder } from "./scratch.js";
export { DIST, STRICT_POLICY } from "./server.js";
export { launch, mounted, serve, watchedPage };

/** @import { TestContext } from "node:test" */
/** @import { PageOptions } from "./page.js" */

/**
 * Serves dist/ and starts a browser, both until the test file ends.
 * @param {{ flags?: string[] }} [options]
 */
export async function useSite({ flags } = {}) {
  const browser = await launch(flags);
  const { url, close } = await serve();
  after(() => browser.close().finally(close));

  /** @type {(test: TestContext, options?: PageOptions) => ReturnType<typeof watchedPage>} */
  const blankPage = (test, options) => watchedPage(test, browser, url, options);

  /**
   * The calculator, ready for use, as a first-time visitor gets it.
   * @param {TestContext} test
   * @param {string} [query]
   * @param {PageOptions} [options]
   */
  async function open(test, query = "", options = {}) {
    const page = await blankPage(test, options);
    await page.goto(query ? `${url}?${query}` : url);
    await mounted(page);
    return page;
  }

  return { url, browser, blankPage, open };
}

/**
 * Asserts that `read` comes to give `expected`, or text that matches it.
 * @param {() => unknown} read
 * @param {unknown} expected
 */
export async function eventually(read, expected) {
  const patience = AbortSignal.timeout(30_000);
  for (;;) {
    try {
      const actual = await read();
      if (expected instanceof RegExp) return assert.match(String(actual), expected);
      return assert.deepEqual(actual, expected);
    } catch (error) {
      if (patience.aborted) throw error;
      await sleep(25);
    }
  }
}
