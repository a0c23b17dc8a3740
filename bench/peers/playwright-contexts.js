// What a service on Playwright would do: a new context for each page. It reads the page's title and links, and makes no Markdown.
// The URLs come on standard input. Standard output gets the seconds that they took, from when the browser was warm.
import { readFileSync } from "node:fs";
import { chromium } from "playwright";
import { job, launchOptionsWithoutImages, record, waitUntilReady } from "./job.js";

const urls = readFileSync(0, "utf8").trim().split("\n");
const browser = await chromium.launch(launchOptionsWithoutImages);

/** @param {string} url */
async function scrape(url) {
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(url, { waitUntil: "domcontentloaded" });
  await waitUntilReady(page);
  await record(page, url);
  await context.close();
}

await scrape(job.url);
const start = performance.now();
await Promise.all(
  Array.from({ length: job.concurrency }, async () => {
    for (let url = urls.pop(); url; url = urls.pop()) await scrape(url);
  }),
);
console.log((performance.now() - start) / 1000);
await browser.close();
