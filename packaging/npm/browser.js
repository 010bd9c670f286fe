import init from "./site/api/wavefit.js";

await init();

export * from "./site/api/wavefit.js";
