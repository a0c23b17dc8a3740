import { fileURLToPath } from "node:url";
import { getPaths } from "../shared/api";

const local = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default defineNuxtConfig({
  compatibilityDate: "2025-07-15",
  telemetry: false,
  devtools: { enabled: false },
  alias: { "#api": local("../shared/api"), "#shop": local("../../../testdata/apps/shop") },
  css: ["#shop/shop.css"],
  nitro: { output: { publicDir: process.env.SHOP_OUT }, prerender: { crawlLinks: false } },
  hooks: {
    async "prerender:routes"({ routes }) {
      if (!process.env.SHOP_API) return;
      for (const path of await getPaths(process.env.SHOP_API)) routes.add(path);
    },
  },
});
