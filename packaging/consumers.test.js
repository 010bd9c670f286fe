// Uses the npm tarball and the engine crate from outside the checkout.
// `cargo xtask test-packages` makes the tarball and runs this file.

import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import {
  eventually,
  launch,
  mounted,
  scratchFolder,
  serve,
  watchedPage,
} from "../e2e/support/index.js";

const CHECKOUT = new URL("..", import.meta.url);
const VITE = "8.4.6";

const [, readmeExample] = /```js\n(.*?)```/s.exec(
  readFileSync(new URL("npm/README.md", import.meta.url), "utf8"),
);
const project = scratchFolder({
  "package.json": JSON.stringify({
    type: "module",
    dependencies: { wavefit: `file:${process.env.WAVEFIT_TARBALL}`, vite: VITE },
  }),
  "example.js": readmeExample,
  "main.js": `${readmeExample}\ndocument.title = report.occupancy;`,
  "index.html": `<link rel="icon" href="data:,"><script type="module" src="main.js"></script>`,
  "typed.ts": `
    import { analyze } from "wavefit";
    export const link: string = analyze("device=sm_90").link;
    // @ts-expect-error
    analyze("device=sm_90").no_such_field;`,
});
execSync("npm install --silent", { cwd: project });
const node = (...args) => execFileSync(process.execPath, args, { cwd: project, encoding: "utf8" });
const vite = await import(pathToFileURL(join(project, "node_modules/vite/dist/node/index.js")));
const browser = await launch();
after(() => browser.close());

async function visit(t, { url, close }) {
  const page = await watchedPage(t, browser, url);
  t.after(close);
  await page.goto(url);
  return page;
}

test("the package's example prints what it promises in Node", () => {
  assert.equal(node("example.js").trim(), readmeExample.split("// ").at(-1).trim());
});

test("TypeScript finds the report's fields", () => {
  const tsc = fileURLToPath(new URL("node_modules/typescript/bin/tsc", CHECKOUT));
  node(tsc, "--strict", "--noEmit", "--module", "nodenext", "--target", "esnext", "typed.ts");
});

test("the example runs in a page built by Vite", async (t) => {
  await vite.build({ root: project, base: "./", logLevel: "error" });
  const page = await visit(t, await serve({ root: join(project, "dist"), headers: {} }));
  await eventually(() => page.title(), "0.5");
});

test("the example runs on Vite's development server", async (t) => {
  const options = { root: project, logLevel: "error", server: { host: "127.0.0.1", port: 0 } };
  const server = await (await vite.createServer(options)).listen();
  const page = await visit(t, { url: server.resolvedUrls.local[0], close: () => server.close() });
  await eventually(() => page.title(), "0.5");
});

test("the site in the package can be hosted as it is", async (t) => {
  const page = await visit(t, await serve({ root: join(project, "node_modules/wavefit/site") }));
  await mounted(page);
  await eventually(() => page.textContent("output[name=occupancy]"), /\d/);
  await page.evaluate(() => navigator.serviceWorker.ready);
});

test("a new crate gets the committed engine by git URL and runs its README", () => {
  const crate = scratchFolder({
    "Cargo.toml": `
      [package]
      name = "consumer"
      edition = "2024"

      [dependencies]
      wavefit-engine = { git = "${CHECKOUT}" }`,
    "README.md": readFileSync(new URL("crates/engine/README.md", CHECKOUT), "utf8"),
    "src/lib.rs": `#![doc = include_str!("../README.md")]`,
  });
  const output = execSync("cargo test --doc --quiet", { cwd: crate, encoding: "utf8" });
  assert.match(output, /ok\. [1-9]\d* passed/);
});
