import assert from "node:assert/strict";
import { appendFileSync, cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { sealRelease } from "../xtask/scripts/seal-release.js";
import {
  DIST,
  eventually,
  mounted,
  scratchFolder,
  serve,
  serveHost,
  useSite,
  watchedPage,
} from "./support/index.js";

const HALF_FULL = "device=h100-sxm&local=256&regs=64";
const releaseOnly = { skip: !existsSync(join(DIST, "sandboxed.js")) && "needs a release build" };

const site = await useSite();

const occupancy = (page) => () => page.locator("output[name=occupancy]").textContent();
const cacheNames = (page) => page.evaluate(() => caches.keys());
const controlled = (page) =>
  eventually(() => page.evaluate(() => navigator.serviceWorker.controller?.state), "activated");

/** A host of the test's own, whose files it may change. */
async function privateCopy(t, pageOptions) {
  const root = scratchFolder();
  cpSync(DIST, root, { recursive: true });
  const server = await serve({ root });
  const page = await watchedPage(t, site.browser, server.url, pageOptions);
  t.after(server.close);
  return { ...server, root, page, link: `${server.url}?${HALF_FULL}` };
}

test("the first result needs only files that the HTML itself names", async (t) => {
  const { page, link, requested } = await privateCopy(t, { serviceWorkers: "block" });
  await page.goto(link);
  await eventually(occupancy(page), /\b50\b/);

  const html = readFileSync(join(DIST, "index.html"), "utf8");
  const [, ...assets] = requested;
  const foundLate = assets.filter((file) => !new RegExp(`(href|src)="(./)?${file}"`).test(html));
  assert.deepEqual(foundLate, []);
  assert.deepEqual(assets, [...new Set(assets)], "a preloaded file was downloaded again");
});

test("one visit makes the page and its lazy modules work offline", releaseOnly, async (t) => {
  const { page, url, link, close } = await privateCopy(t);
  await page.goto(url);
  await controlled(page);
  close();

  await page.goto(link);
  await eventually(occupancy(page), /\b50\b/);
  const fromApi = await page.evaluate(async (query) => {
    const api = await import(new URL("api/wavefit.js", location.href));
    await api.default();
    return api.analyze(query).occupancy;
  }, HALF_FULL);
  assert.equal(fromApi, 0.5);
});

test("a new release takes over whole, and not under an open page", releaseOnly, async (t) => {
  const { page, root, link } = await privateCopy(t);
  const MARK = "// the second release";
  const runsSecondRelease = (page) =>
    page.evaluate(async (mark) => {
      const lazyModule = await fetch("api/wavefit.js");
      return (await lazyModule.text()).includes(mark);
    }, MARK);
  const lookForRelease = () =>
    page.evaluate(async () => {
      const registration = await navigator.serviceWorker.ready;
      await registration.update();
      const { installing } = registration;
      if (installing) await new Promise((settled) => (installing.onstatechange = settled));
      return registration.waiting ? "waiting" : "none";
    });
  await page.goto(link);
  await controlled(page);
  const [firstCache] = await cacheNames(page);

  const lazyModule = join(root, "api/wavefit.js");
  const first = readFileSync(lazyModule);
  appendFileSync(lazyModule, MARK);
  await sealRelease(root);
  writeFileSync(lazyModule, first);
  assert.equal(await lookForRelease(), "none", "a half-uploaded release was accepted");

  appendFileSync(lazyModule, MARK);
  assert.equal(await lookForRelease(), "waiting");
  const secondTab = await page.context().newPage();
  await secondTab.goto(link);
  await mounted(secondTab);
  assert.equal(await runsSecondRelease(page), false);
  await secondTab.close();

  await page.reload({ waitUntil: "commit" });
  const isFirstCache = (name) => name === firstCache;
  await eventually(async () => (await cacheNames(page)).map(isFirstCache), [false]);
  await eventually(() => runsSecondRelease(page), true);
  await eventually(occupancy(page), /\b50\b/);
});

for (const [sandbox, options] of [
  ["allow-scripts allow-same-origin", {}],
  ["allow-scripts", releaseOnly],
]) {
  test(`calculates in sandbox="${sandbox}" with no CORS headers`, options, async (t) => {
    const frameTag = `<iframe sandbox="${sandbox}" src="${site.url}?${HALF_FULL}&embed=1"></iframe>`;
    const host = await serveHost(t, scratchFolder({ "index.html": frameTag }));
    const expectedErrors = /favicon|CORS policy|ERR_FAILED/;
    const page = await site.blankPage(t, { otherSites: [host], expectedErrors });
    await page.goto(host);

    const frame = page.frameLocator("iframe");
    await eventually(occupancy(frame), /\b50\b/);
    await frame.locator("[name=regs]").fill("32");
    await eventually(occupancy(frame), /\b100\b/);
  });
}

test("calculates when opened from disk", releaseOnly, async (t) => {
  const folder = `${pathToFileURL(DIST)}/`;
  const page = await watchedPage(t, site.browser, folder, { expectedErrors: /CORS|ERR_FAILED/ });
  await page.goto(`${folder}index.html?${HALF_FULL}`);
  await eventually(occupancy(page), /\b50\b/);
});

test("says what is wrong when it cannot start", async (t) => {
  async function explanation({ url = site.url, prepare, ...options }, expected) {
    const page = await watchedPage(t, site.browser, url, { expectedErrors: /./, ...options });
    await prepare?.(page);
    await page.goto(url);
    await eventually(() => page.locator("body").innerText(), expected);
  }
  const noWasmAllowed = await serve({
    headers: { "content-security-policy": "default-src 'self'" },
  });
  t.after(noWasmAllowed.close);
  const removeWasm = (page) => page.addInitScript(() => delete window.WebAssembly);
  const dropDownload = (page) => page.route("**/*.wasm", (route) => route.abort());

  await explanation({ javaScriptEnabled: false }, /needs JavaScript/);
  await explanation({ prepare: removeWasm }, /needs WebAssembly/);
  await explanation({ prepare: dropDownload }, /could not be downloaded/);
  await explanation({ url: noWasmAllowed.url }, /wasm-unsafe-eval/);
});
