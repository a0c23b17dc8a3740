// Shows pages of a WACZ in ReplayWeb.page, which the server embeds, and prints each one's heading. $SCREENSHOT gets a picture of the last.
import { chromium } from "playwright-core";

const [server, executablePath, ...urls] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
const context = await browser.newContext();
for (const url of urls) {
  const page = await context.newPage();
  await page.goto(`${server}/#${url}`);
  const heading = page.frameLocator("iframe").frameLocator("iframe").locator("main h1");
  console.log(await heading.innerText({ timeout: 90_000 }));
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
}
await browser.close();
