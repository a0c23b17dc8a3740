import path from "node:path";
import type { NextConfig } from "next";

export const config: NextConfig = {
  output: "standalone",
  // The shops share files with testdata/apps. npm runs the build in this folder.
  outputFileTracingRoot: path.resolve(process.env.npm_config_local_prefix ?? ".", "../../.."),
  // npm run check does this.
  typescript: { ignoreBuildErrors: true },
};
