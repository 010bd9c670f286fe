export * from "./site/api/wavefit.js";
