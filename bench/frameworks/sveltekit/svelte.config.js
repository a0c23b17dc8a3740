import adapter from "@sveltejs/adapter-static";

/** @type {import("@sveltejs/kit").Config} */
export default {
  kit: {
    adapter: adapter({ pages: process.env.SHOP_OUT }),
    alias: { $shared: "../shared", $shop: "../../../testdata/apps/shop" },
    // Every page is an entry, and the images that a crawl would ask for are not the app's.
    prerender: { crawl: false },
  },
};
