import { readFileSync } from "node:fs";
import { initSync } from "./site/api/wavefit.js";

initSync({ module: readFileSync(new URL("site/api/wavefit_bg.wasm", import.meta.url)) });

export * from "./site/api/wavefit.js";
