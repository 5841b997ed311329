// Bundles the figures' code, styles and fonts for notebooks, which get them through the kernel.
import { buildSync } from "esbuild";

buildSync({
  entryPoints: [
    "static/js/notebook/frame.js",
    "static/css/notebook.css",
    "static/css/figures/**/*.css",
  ],
  outbase: "static",
  outdir: "static/vendor/notebook",
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".woff2": "dataurl", ".woff": "empty", ".ttf": "empty" },
});
