// The least that a Playwright crawl can be: a few reused tabs and a list, with no retries, robots.txt or saved state.
import { chromium } from "playwright";
import { job, launchOptionsWithoutImages, record, waitUntilReady } from "./job.js";

const browser = await chromium.launch(launchOptionsWithoutImages);
const context = await browser.newContext();
const idleTabs = await Promise.all(Array.from({ length: job.concurrency }, () => context.newPage()));
const queue = [job.url];
const seen = new Set(queue);
/** @type {Set<Promise<unknown>>} */
const visits = new Set();

/**
 * @param {import("playwright").Page} tab
 * @param {string} url
 */
async function visit(tab, url) {
  try {
    await tab.goto(url, { waitUntil: "domcontentloaded" });
    await waitUntilReady(tab);
    for (const link of await record(tab, url)) {
      if (link.startsWith(job.url) && !seen.has(link)) {
        seen.add(link);
        queue.push(link);
      }
    }
  } catch (error) {
    console.error(url, error);
  }
  idleTabs.push(tab);
}

while (queue.length > 0 || visits.size > 0) {
  for (const url of queue.splice(0, idleTabs.length)) {
    const tab = /** @type {import("playwright").Page} */ (idleTabs.pop());
    const running = visit(tab, url).finally(() => visits.delete(running));
    visits.add(running);
  }
  await Promise.race(visits);
}
await browser.close();
