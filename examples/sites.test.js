// Builds each example with its real generator, and uses the embed as a reader would.
// `cargo xtask docs-sites` installs the generators and runs this file.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, scratchFolder, serveHost, useSite } from "../e2e/support/index.js";

const { WAVEFIT_MDBOOK, WAVEFIT_PYTHON } = process.env;

const EXAMPLES = {
  mdbook: {
    build: [WAVEFIT_MDBOOK, "build", "--dest-dir", "built"],
    async switchToDark(page) {
      await page.getByRole("button", { name: "Change theme" }).click();
      await page.getByRole("menuitem", { name: "Coal" }).click();
    },
  },
  sphinx: {
    build: [WAVEFIT_PYTHON, "-m", "sphinx", "--fail-on-warning", ".", "built"],
    switchToDark: (page) => page.locator(".theme-toggle:visible").click(),
  },
  mkdocs: {
    build: [WAVEFIT_PYTHON, "-m", "mkdocs", "build", "--strict", "--site-dir", "built"],
    switchToDark: (page) => page.getByTitle("Switch to dark mode").click(),
  },
};

const site = await useSite();

function copyWithAddressSet(example) {
  const folder = join(import.meta.dirname, example);
  const files = readdirSync(folder, { recursive: true })
    .filter((file) => statSync(join(folder, file)).isFile())
    .map((file) => [file, readFileSync(join(folder, file), "utf8")])
    .map(([file, text]) => [file, text.replaceAll("WAVEFIT_SITE/", site.url)]);
  return scratchFolder(Object.fromEntries(files));
}

for (const [example, { build, switchToDark }] of Object.entries(EXAMPLES)) {
  test(`${example}: the embed calculates and follows the theme switch`, async (t) => {
    const source = copyWithAddressSet(example);
    execFileSync(build[0], build.slice(1), { cwd: source, stdio: "pipe" });
    const host = await serveHost(t, join(source, "built"));
    const page = await site.blankPage(t, { otherSites: [host], expectedErrors: /favicon/ });
    await page.goto(host);

    const frame = page.frameLocator("wavefit-calculator iframe");
    const occupancy = () => frame.locator("output[name=occupancy]").textContent();
    const theme = () => frame.locator("html").getAttribute("data-theme");
    await eventually(occupancy, /\b50\b/);
    await eventually(theme, "light");
    assert.ok(await page.getByRole("link", { name: "Open the calculator" }).isHidden());

    await frame.locator("[name=regs]").fill("32");
    await switchToDark(page);
    await eventually(theme, "dark");
    await eventually(occupancy, /\b100\b/);
  });
}
