// Prints, as JSON by URL, the links that Playwright finds on each page after a long wait.
// Usage: node reference.js BROWSER URL...
import { chromium } from "playwright-core";

const longWait = 2000;
const [executablePath, ...urls] = process.argv.slice(2);

const browser = await chromium.launch({ executablePath, args: ["--disable-quic", "--disable-sync"] });
const context = await browser.newContext();
context.setDefaultTimeout(120_000);

// The tests must not depend on the network, so a request that would leave the machine fails them.
await context.route(
  (url) => url.hostname !== "127.0.0.1",
  (route) => {
    console.error(`An app asked for ${route.request().url()}`);
    process.exitCode = 1;
    return route.abort();
  },
);

/** @param {string} url */
async function linksOn(url) {
  const page = await context.newPage();
  const anchors = page.locator("a[href]");
  await page.goto(url, { waitUntil: "networkidle" });
  await page.waitForTimeout(longWait);
  const links = await anchors.evaluateAll((/** @type {HTMLAnchorElement[]} */ found) =>
    found.filter((anchor) => anchor.getAttribute("href")?.trim()).map((anchor) => anchor.href),
  );
  await page.close();
  return [url, links.filter((link) => /^https?:/.test(link))];
}

console.log(JSON.stringify(Object.fromEntries(await Promise.all(urls.map(linksOn)))));
await browser.close();
