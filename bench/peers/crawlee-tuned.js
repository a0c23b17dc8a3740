// Crawlee as someone who knows both it and the site would set it up for speed.
import { Configuration, PlaywrightCrawler } from "crawlee";
import { job, launchOptionsWithoutImages, record, waitUntilReady } from "./job.js";

const crawler = new PlaywrightCrawler(
  {
    minConcurrency: job.concurrency,
    maxConcurrency: job.concurrency,
    useSessionPool: false,
    persistCookiesPerSession: false,
    launchContext: { launchOptions: launchOptionsWithoutImages },
    // One browser for the whole crawl keeps its cache warm.
    browserPoolOptions: { useFingerprints: false, retireBrowserAfterPageCount: 1_000_000 },
    preNavigationHooks: [
      (_, gotoOptions) => {
        gotoOptions.waitUntil = "domcontentloaded";
      },
    ],
    async requestHandler({ page, request, enqueueLinks }) {
      await waitUntilReady(page);
      await enqueueLinks({ urls: await record(page, request.url), strategy: "same-hostname" });
    },
  },
  new Configuration({ persistStorage: false }),
);

await crawler.run([job.url]);
