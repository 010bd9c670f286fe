import assert from "node:assert/strict";
import { test } from "node:test";
import { TABS, control, press } from "./support/calculator.js";
import { accessibilityViolations, eventually, useSite } from "./support/index.js";

const BUSY = "device=h100-sxm&local=30x10&global=1920x1080&regs=64&lds=8K&compare=mi300x:40,apple-m1";
const FAILING = "device=gfx1100&api=opencl1.2&local=64x32&global=1009x2^40&regs=300&hw_simds=2";
const FAULTY = "device=xe3&wave=7&global=128,128&unknown=1";

const site = await useSite();

async function* everyTab(page) {
  for (const tab of TABS) {
    await page.click(`#tab-${tab}`);
    await page.locator(`[aria-labelledby=tab-${tab}]`, { hasNotText: "Loading…" }).waitFor();
    yield tab;
  }
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the ${colorScheme} theme`, async (t) => {
    const page = await site.open(t, BUSY, { colorScheme });
    for await (const tab of everyTab(page)) {
      assert.deepEqual(await accessibilityViolations(page), [], tab);
    }
    await control(page, "device").fill("rx");
    assert.deepEqual(await accessibilityViolations(page), [], "the picker");
    await page.keyboard.press("Enter");
    await press(page, "Embed");
    await page.locator("dialog pre").first().waitFor();
    assert.deepEqual(await accessibilityViolations(page), [], "the dialog");

    for (const query of [FAILING, FAULTY, `${BUSY}&embed=1`]) {
      const other = await site.open(t, query, { colorScheme });
      assert.deepEqual(await accessibilityViolations(other), [], query);
    }
  });
}

test("a phone never scrolls sideways, and keeps the answer in view above the form", async (t) => {
  for (const query of [BUSY, FAILING]) {
    const page = await site.open(t, query, { viewport: { width: 320, height: 640 } });
    for await (const tab of everyTab(page)) {
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, tab);
    }
    await control(page, "global").fill("4096");
    const top = async () => (await page.locator("output[name=occupancy]").boundingBox()).y;
    await eventually(async () => (await top()) >= 0 && (await top()) < 160, true);
  }
});

test("nothing shifts while the page loads", async (t) => {
  const page = await site.open(t, BUSY);
  await page.locator(".chart").first().waitFor();
  const shifts = await page.evaluate(async () => {
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: "layout-shift", buffered: true });
    return observer.takeRecords().length;
  });
  assert.equal(shifts, 0);
});
