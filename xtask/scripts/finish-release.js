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
  await copyFile(join(split, "main_bg.wasm"), join(site, wasm));
  await copyFile(join(split, "split_rest.wasm"), join(site, rest));
  const { outputFiles } = await build({
    stdin: { resolveDir: split, contents: `export { default } from "./main.js";` },
    bundle: true,
    format: "esm",
    write: false,
  });
  await writeFile(join(site, glue), outputFiles[0].text.replace("split_rest.wasm", rest));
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
