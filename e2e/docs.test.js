// Holds the manual to the built API. It needs no browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { DIST } from "./support/server.js";

const ROOT = dirname(DIST);
const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)].filter(
  (file) => file.endsWith(".md"),
);

const text = (file) => readFileSync(join(ROOT, file), "utf8").replaceAll("\r\n", "\n");
const prose = (file) => text(file).replace(/^```.*?^```/gms, "");

/** The first group of each match, of which there must be some. */
function captures(source, pattern) {
  const found = [...source.matchAll(pattern)].map((match) => match[1]);
  assert.ok(found.length > 0, `nothing matches ${pattern}`);
  return found;
}

/** The anchors that GitHub gives a page's headings. */
function anchors(file) {
  const slug = (heading) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-");
  return captures(prose(file), /^#+ (.*)/gm).map(slug);
}

test("the examples of api.md run", () => {
  const [loading, ...examples] = captures(text("docs/api.md"), /^```js\n(.*?)^```/gms);
  const input = loading + examples.map((example) => `{\n${example}}\n`).join("");
  execFileSync(process.execPath, ["--input-type=module"], { cwd: ROOT, input });
});

test("every example query parses", async () => {
  const { default: init, analyze } = await import(pathToFileURL(join(DIST, "api/wavefit.js")));
  await init({ module_or_path: readFileSync(join(DIST, "api/wavefit_bg.wasm")) });
  const manual = PAGES.map(text).join("\n").replaceAll("&amp;", "&");
  // A query ends where a template literal's placeholder begins.
  for (const query of captures(manual, /(?<![\w&])(device=\w[^\s"'`)$]*)/g)) {
    assert.doesNotThrow(() => analyze(query), query);
  }
});

test("links.md names every key", () => {
  const plain = captures(text("crates/engine/src/scenario/key.rs"), /^ {4}[A-Z]\w* "(\w+)"/gm);
  const figures = captures(text("crates/engine/data/schema.toml"), /^(\w+) = \{/gm);
  const documented = captures(text("docs/links.md"), /^\| (.*?) \|/gm).join();
  const keys = [...plain, ...figures.map((figure) => `hw_${figure}`)];
  assert.deepEqual(keys.filter((key) => !documented.includes(`\`${key}\``)), []);
});

test("relative links resolve", () => {
  const broken = [];
  for (const page of PAGES) {
    for (const [, target] of prose(page).matchAll(/\]\((?![a-z]+:)([^\s)]+)/g)) {
      const [path, anchor] = target.split("#");
      const file = path ? join(dirname(page), path) : page;
      const resolves = existsSync(join(ROOT, file)) && (!anchor || anchors(file).includes(anchor));
      if (!resolves) broken.push(`${page}: ${target}`);
    }
  }
  assert.deepEqual(broken, []);
});
