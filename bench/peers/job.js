// What every peer shares: its arguments, its browser, and how it reports a page.
import { appendFileSync } from "node:fs";
import { parseArgs } from "node:util";

const { values } = parseArgs({
  options: {
    url: { type: "string", default: "" },
    list: { type: "string", default: "" },
    output: { type: "string", default: "" },
    browser: { type: "string", default: "" },
    ready: { type: "string", default: "" },
    concurrency: { type: "string", default: "1" },
    networkidle: { type: "boolean", default: false },
  },
});

export const job = { ...values, concurrency: Number(values.concurrency) };

export const launchOptions = { executablePath: job.browser, args: ["--disable-quic", "--disable-sync"] };

// Blocking images with page.route would turn the HTTP cache off, and cost a round trip for each request.
export const launchOptionsWithoutImages = { ...launchOptions, args: [...launchOptions.args, "--blink-settings=imagesEnabled=false"] };

/**
 * Writes the page's title and links as a line of the output, and returns the links.
 * @param {import("playwright").Page} page
 * @param {string} url
 */
export async function record(page, url) {
  const { title, links } = await page.evaluate(() => ({ title: document.title, links: Array.from(document.links, (link) => link.href) }));
  appendFileSync(job.output, JSON.stringify({ url, title, links }) + "\n");
  return links;
}

/**
 * Waits for the site's ready selector. A locator's waitFor backs off to 500 ms between looks, which would idle the tab.
 * @param {import("playwright").Page} page
 */
export async function waitUntilReady(page) {
  await page.waitForFunction((selector) => document.querySelector(selector) !== null, job.ready);
}
