// Downloads Playwright's Chromium, unless there is already a browser to test in.

import { spawnSync } from "node:child_process";
import { findChromium } from "../../e2e/support/browser.js";

if (!findChromium()) {
  console.error("==> Downloading Chromium");
  const install = ["node_modules/playwright-core/cli.js", "install", "--no-shell", "chromium"];
  spawnSync(process.execPath, install, { stdio: "inherit" });
}
if (!findChromium()) {
  console.error("Found no browser. Install Chromium or Chrome, or set WAVEFIT_BROWSER to one.");
  process.exitCode = 1;
}
