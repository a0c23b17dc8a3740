// Builds each app for production into a folder of its own under /.cache/apps.
import { cp, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { build } from "esbuild";

const output = path.resolve("../../.cache/apps");

/** Apps of our own, by entry point. */
const bundled = {
  "shop-react": "shop/react/main.tsx",
  "shop-vue": "shop/vue/main.ts",
  "shop-server": "shop/server/main.ts",
  "virtual-list": "virtual-list/main.tsx",
  onclick: "onclick/main.tsx",
};

/** Ready-made apps: a folder of content, and the published files that draw it. */
const readyMade = {
  docsify: ["docsify/dist/docsify.min.js", "docsify/dist/themes/core.min.css"],
  rapidoc: ["rapidoc/dist/rapidoc-min.js"],
};

/**
 * @param {string} name
 * @param {string} entry
 */
async function bundle(name, entry) {
  const folder = path.join(output, name);
  const { metafile } = await build({
    entryPoints: [entry],
    outdir: path.join(folder, "assets"),
    entryNames: "[name]-[hash]",
    bundle: true,
    splitting: true,
    minify: true,
    metafile: true,
    format: "esm",
    define: {
      "process.env.NODE_ENV": '"production"',
      __VUE_OPTIONS_API__: "false",
      __VUE_PROD_DEVTOOLS__: "false",
      __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: "false",
    },
  });
  const main = Object.entries(metafile.outputs).find(([, file]) => file.entryPoint === entry);
  if (!main) throw new Error(`esbuild wrote nothing for ${entry}`);
  const [script, { imports, cssBundle }] = main;
  /** @param {string} file */
  const url = (file) => `/assets/${path.basename(file)}`;
  const tags = [
    `<script type="module" src="${url(script)}"></script>`,
    ...imports.filter(({ kind }) => kind === "import-statement").map((chunk) => `<link rel="modulepreload" href="${url(chunk.path)}">`),
    ...(cssBundle ? [`<link rel="stylesheet" href="${url(cssBundle)}">`] : []),
  ];
  await writeFile(path.join(folder, "index.html"), shell(tags));
}

/** @param {string[]} tags */
function shell(tags) {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Loading</title>
${tags.join("\n")}
</head>
<body><div id="app"></div></body>
</html>
`;
}

/**
 * @param {string} name
 * @param {string[]} published
 */
async function assemble(name, published) {
  await cp(name, path.join(output, name), { recursive: true });
  for (const file of published) {
    await cp(path.join("node_modules", file), path.join(output, name, "vendor", path.basename(file)));
  }
}

await rm(output, { recursive: true, force: true });
await Promise.all([
  ...Object.entries(bundled).map(([name, entry]) => bundle(name, entry)),
  ...Object.entries(readyMade).map(([name, published]) => assemble(name, published)),
]);
