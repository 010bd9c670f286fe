// A plain static host on loopback.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync } from "node:zlib";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

export const STRICT_POLICY = {
  "content-security-policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
};

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * By default, serves dist/ under a sub-path and the strict policy.
 * @param {object} [options]
 * @param {string} [options.root] the folder to serve
 * @param {string} [options.base] the path that it appears under, with a slash at each end
 * @param {Record<string, string>} [options.headers] sent with every file
 * @param {boolean} [options.brotli] compresses each file when it is first asked for
 */
export async function serve({
  root = DIST,
  base = "/tools/wavefit/",
  headers = STRICT_POLICY,
  brotli = false,
} = {}) {
  /** @type {string[]} */
  const requested = [];
  /** @type {Map<string, Buffer>} */
  const compressed = new Map();

  /** @param {string} file */
  async function contentOf(file) {
    const content = compressed.get(file) ?? (await readFile(join(root, file)));
    if (brotli && !compressed.has(file)) compressed.set(file, brotliCompressSync(content));
    return compressed.get(file) ?? content;
  }

  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", "http://host").pathname.replace(/\/$/, "/index.html");
    const file = path.slice(base.length);
    const content = path.startsWith(base) && (await contentOf(file).catch(() => null));
    if (!content) return response.writeHead(404).end();
    requested.push(file);
    const type = TYPES[extname(file)] ?? "application/octet-stream";
    const encoding = brotli ? { "content-encoding": "br" } : {};
    return response.writeHead(200, { "content-type": type, ...encoding, ...headers }).end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

  return {
    url: `http://127.0.0.1:${port}${base}`,
    /** The files served so far, in order. */
    requested,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
