import axe from "axe-core";

/**
 * What axe finds wrong with the page as it stands, a line for each element.
 * @param {import("playwright-core").Page} page
 */
export async function accessibilityViolations(page) {
  /** @type {import("axe-core").AxeResults} */
  const { violations } = await page.evaluate(`${axe.source}; axe.run()`);
  return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}
