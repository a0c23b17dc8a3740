// Crawlee with the settings of its quick start, which are its defaults. --networkidle adds the usual cure for script-drawn pages.
import { PlaywrightCrawler } from "crawlee";
import { job, launchOptions, record } from "./job.js";

const crawler = new PlaywrightCrawler({
  launchContext: { launchOptions },
  async requestHandler({ page, request, enqueueLinks }) {
    if (job.networkidle) await page.waitForLoadState("networkidle");
    await record(page, request.url);
    await enqueueLinks();
  },
});

await crawler.run([job.url]);
