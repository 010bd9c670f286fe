// Finds and starts Chromium.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES_ON_PATH = ["chromium", "chromium-browser", "google-chrome"];
const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:/Program Files/Google/Chrome/Application/chrome.exe",
  "C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
];

export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES_ON_PATH.flatMap((name) => folders.map((folder) => join(folder, name)));
  const candidates = [...onPath, ...USUAL_PLACES, chromium.executablePath()];
  return process.env.WAVEFIT_BROWSER || candidates.find((file) => existsSync(file));
}

/** @param {string[]} flags such as `--enable-unsafe-webgpu` */
export function launch(flags = []) {
  return chromium.launch({ executablePath: findChromium(), args: ["--disable-quic", ...flags] });
}
