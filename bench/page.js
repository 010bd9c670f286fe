// Measures the release build in dist/. docs/performance.md has the method and the figures.

import { TABS } from "../e2e/support/calculator.js";
import { launch } from "../e2e/support/browser.js";
import { serve } from "../e2e/support/server.js";
import { firstResult, freshPage, keystroke, median, medianOf } from "./measure.js";

const SCENARIO =
  "device=h100-sxm&local=32x8&global=1920x1080&regs=64&lds=8192" +
  "&compare=rtx-4090,a100,mi300x:64,rx-7900-xtx:64,tahiti:48,arc-b580,apple-m1";
const REGISTERS = ["32", "48", "64", "96", "128"];

/** @type {(label: string, value: number, unit?: string) => void} */
const print = (label, value, unit = "ms") => console.log(`${value.toFixed(1).padStart(8)} ${unit}  ${label}`);

const browser = await launch();
const site = await serve({ brotli: true });

await loading();
for (const cpu of [4, 1]) await typing(cpu);
for (const megabytes of [1, 2, 5, 10]) await importing(megabytes);

await browser.close();
site.close();

async function loading() {
  const visits = [];
  for (let run = 0; run < 8; run++) visits.push(await firstResult(browser, site.url, "output[name=occupancy]"));
  // The server compresses each file during the first visit.
  print("navigation to first result, throttled", median(visits.slice(1).map(({ ms }) => ms)));
  print("to first result, brotli", visits[1].bytes / 1000, "kB");
}

/** @param {number} cpu */
async function typing(cpu) {
  const page = await freshPage(browser, { cpu });
  await page.goto(`${site.url}?${SCENARIO}`);
  for (const tab of TABS) {
    await page.click(`#tab-${tab}`);
    await page.locator("[role=tabpanel]", { hasNotText: "Loading…" }).waitFor();
    print(`keystroke to paint, ${cpu}x CPU, ${tab} tab`, await keystroke(page, "input[name=regs]", REGISTERS));
  }
  await page.context().close();
}

/** @param {number} megabytes */
async function importing(megabytes) {
  const page = await freshPage(browser, {});
  await page.goto(`${site.url}?${SCENARIO}`);
  await timeImport(page, buildLog(1));
  const log = buildLog(500 * megabytes);
  print(`paste to table, ${megabytes} MB with ${500 * megabytes} kernels`, await medianOf(5, () => timeImport(page, log)));
  if (megabytes === 10) {
    print("keystroke in the filter", await keystroke(page, "input[type=search]", ["relax", "relax<12", ""]));
    print("keystroke in the group size", await keystroke(page, "input[name=local]", ["128", "256"]));
    await page.getByRole("button", { name: "Occupancy", exact: true }).click();
    print("the same, sorted by occupancy", await keystroke(page, "input[name=local]", ["128", "256"]));
  }
  await page.context().close();
}

/** A ninja log of 2 kB for each kernel. @param {number} kernels */
function buildLog(kernels) {
  const entry = (/** @type {unknown} */ _, /** @type {number} */ n) => {
    const name = `_ZN4demo5relaxILi${n}ELi4EEEvPfPKfi`;
    const lines =
      `ptxas info    : Compiling entry function '${name}' for 'sm_90'\n` +
      `ptxas info    : Function properties for ${name}\n` +
      `    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n` +
      `ptxas info    : Used ${16 + (n % 200)} registers, used 1 barriers, ${(n % 40) * 1024} bytes smem\n`;
    return `[${n}/${kernels}] nvcc`.padEnd(1999 - lines.length, " -Isome/include/folder") + "\n" + lines;
  };
  return Array.from({ length: kernels }, entry).join("");
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} log
 */
async function timeImport(page, log) {
  await page.locator(".drop").waitFor();
  return page.evaluate(async (text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    const start = performance.now();
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector(".drop [role=status]")?.textContent?.startsWith("Read "));
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - start;
  }, log);
}
