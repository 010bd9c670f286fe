import { serve } from "./server.js";

/**
 * Serves `root` as somebody else's site. To a browser, localhost and 127.0.0.1 are different
 * sites, so an embedded calculator gets the isolation and throttling that it would in real use.
 * @param {import("node:test").TestContext} test
 * @param {string} root
 * @param {Record<string, string>} [headers]
 */
export async function serveHost(test, root, headers = {}) {
  const { url, close } = await serve({ root, base: "/", headers });
  test.after(close);
  return url.replace("127.0.0.1", "localhost");
}
