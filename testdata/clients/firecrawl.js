// usage: node firecrawl.js API KEY SITE (start | finish JOB | calls). It prints what the client got, as JSON.
import Firecrawl from "@mendable/firecrawl-js";

const [apiUrl, apiKey, site = "", task, job = ""] = process.argv.slice(2);
// Without these two, the client would call its vendor.
if (!apiUrl || !apiKey) throw new Error("the API's URL and key are missing");
const client = new Firecrawl({ apiUrl, apiKey });

/** @param {import("@mendable/firecrawl-js").Document[]} documents */
const byURL = (documents) => documents.map((page) => `${page.metadata?.sourceURL?.replace(site, "")} ${page.markdown?.split("\n")[0]}`).sort();

/** @param {Promise<unknown>} call */
const refusal = (call) => call.then(() => "accepted", (error) => `${error.status} ${error.message}`);

async function finish() {
  while ((await client.getCrawlStatus(job, { autoPaginate: false })).status === "scraping") await new Promise((done) => setTimeout(done, 200));
  const { status, total, completed, data } = await client.getCrawlStatus(job);
  return { status, total, completed, pages: byURL(data), errors: (await client.getCrawlErrors(job)).errors };
}

async function calls() {
  const page = await client.scrape(`${site}/books/1`, { formats: ["markdown", "links"], maxAge: 1000, blockAds: true });
  const batch = await client.batchScrape([`${site}/books/2`, `${site}/about`], { options: { formats: ["markdown"] }, pollInterval: 1 });
  const slow = await client.startCrawl(site, { delay: 60 });
  const watched = await client.startCrawl(site, { limit: 1 });
  const watcher = client.watcher(watched.id, { kind: "crawl", pollInterval: 1 });
  const done = new Promise((resolve) => watcher.on("done", resolve).on("error", () => {}));
  let documents = 0;
  await watcher.on("document", () => documents++).start();
  return {
    scrape: `${page.metadata?.statusCode} ${page.metadata?.title} ${page.markdown?.includes("# The Salt Orchard")} ${page.links?.includes(`${site}/about`)}`,
    map: (await client.map(site, { search: "shelves" })).links.map((link) => link.url.replace(site, "")).sort().join(" "),
    batch: `${batch.status} ${byURL(batch.data)}`,
    watcher: await done.then((end) => `${end.status} ${documents}`),
    active: (await client.getActiveCrawls()).crawls.map((crawl) => crawl.id === slow.id).join(),
    cancel: `${await client.cancelCrawl(slow.id)} ${(await client.getCrawlStatus(slow.id)).status}`,
    model: await refusal(client.scrape(site, { formats: ["summary"] })),
    key: await refusal(new Firecrawl({ apiUrl, apiKey: "wrong" }).scrape(site)),
  };
}

console.log(JSON.stringify(await (task === "start" ? client.startCrawl(site) : task === "finish" ? finish() : calls())));
