// Crawlee on a list of pages of a site that nobody has tuned it for. It reads each page's text and links at its load event.
import { appendFileSync, readFileSync } from "node:fs";
import { Configuration, PlaywrightCrawler } from "crawlee";
import { job, launchOptionsWithoutImages } from "./job.js";

const crawler = new PlaywrightCrawler(
  {
    minConcurrency: job.concurrency,
    maxConcurrency: job.concurrency,
    useSessionPool: false,
    persistCookiesPerSession: false,
    launchContext: { launchOptions: launchOptionsWithoutImages },
    browserPoolOptions: { useFingerprints: false, retireBrowserAfterPageCount: 1_000_000 },
    async requestHandler({ page, request }) {
      const read = await page.evaluate(() => ({
        title: document.title,
        text: document.body.innerText,
        links: Array.from(document.links, (link) => link.href),
      }));
      appendFileSync(job.output, JSON.stringify({ url: request.url, ...read }) + "\n");
    },
  },
  new Configuration({ persistStorage: false }),
);

await crawler.run(readFileSync(job.list, "utf8").split(/\s+/).filter(Boolean));
