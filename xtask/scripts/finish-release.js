// usage: node finish-release.js SITE SPLIT_PAGE
// The last steps of a release build. Set WAVEFIT_SITE to the public address, if it is known.

import { copyFile, readFile, readdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { sealRelease } from "./seal-release.js";

const [site, split] = process.argv.slice(2).map((folder) => resolve(folder));
const files = await readdir(site);
const wasm = files.find((file) => file.endsWith("_bg.wasm")) ?? "";
const glue = wasm.replace("_bg.wasm", ".js");

await bundleForSandboxedFrames();
await replaceWithSplitPage();
await minifyFirstDownloads();
await setPreviewAddress();
await sealRelease(site);

/** The two parts take the names of Trunk's whole page, which hold a hash of the same code. */
async function replaceWithSplitPage() {
  const rest = wasm.replace("_bg.wasm", "_rest.wasm");
  await copyFile(join(split, "split_rest.wasm"), join(site, rest));
  const { outputFiles } = await build({
    stdin: { resolveDir: split, contents: `export { default } from "./main.js";` },
    bundle: true,
    format: "esm",
    write: false,
  });
  const shorten = importShortener();
  const firstPart = await readFile(join(split, "main_bg.wasm"), "latin1");
  await writeFile(join(site, wasm), shorten(firstPart), "latin1");
  await writeFile(join(site, glue), shorten(outputFiles[0].text.replace("split_rest.wasm", rest)));
}

/**
 * wasm-bindgen ends each import's name in a hash, which cannot be compressed. A serial number,
 * padded to the same length so that nothing in the binary moves, can.
 */
function importShortener() {
  /** @type {Map<string, string>} */
  const names = new Map();
  return (/** @type {string} */ code) =>
    code.replace(/__wbg_\w+?_[0-9a-f]{16}/g, (name) => {
      if (!names.has(name)) names.set(name, names.size.toString(36).padStart(name.length, "_"));
      return names.get(name) ?? name;
    });
}

function minifyFirstDownloads() {
  const styles = files.filter((file) => file.endsWith(".css"));
  return build({
    absWorkingDir: site,
    entryPoints: [glue, "loader.js", ...styles],
    outdir: ".",
    allowOverwrite: true,
    minify: true,
  });
}

/** The whole page as one classic script: see loader.js. */
function bundleForSandboxedFrames() {
  return build({
    stdin: {
      resolveDir: site,
      contents: `
        import init from "./${glue}";
        import wasm from "./${wasm}";
        export const start = () => init({ module_or_path: wasm });`,
    },
    outfile: join(site, "sandboxed.js"),
    bundle: true,
    minify: true,
    globalName: "wavefitSandboxed",
    loader: { ".wasm": "binary" },
    define: { "import.meta.url": "document.baseURI" },
  });
}

/** Most sites that show link previews take only an absolute address for the image. */
async function setPreviewAddress() {
  const address = process.env.WAVEFIT_SITE;
  if (!address) return;
  const image = new URL("preview.png", address.replace(/\/?$/, "/"));
  const page = join(site, "index.html");
  await writeFile(page, (await readFile(page, "utf8")).replace('"preview.png"', `"${image}"`));
}
