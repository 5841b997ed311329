// tsc accepts `any` in silence, so these tests keep the figures from falling back to it.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL("../../static/js/figures/", import.meta.url));
const sources = globSync("**/*.js", { cwd: folder }).map((path) => [
  path,
  readFileSync(folder + path, "utf8"),
]);
const filesWith = (pattern) =>
  sources.filter(([, text]) => pattern.test(text)).map(([path]) => path);

test("every figure is defined on the scene of its endpoint", () => {
  const figures = filesWith(/^export default/m).filter((path) => path.split("/").length === 2);
  assert.ok(figures.length > 0);
  assert.deepEqual(filesWith(/@type \{Definition<\w+>\} \*\/\nexport default/), figures);
});

test("no figure takes the kit's scene, whose result may be anything", () => {
  assert.deepEqual(filesWith(/@import \{[^}]*\bScene\b[^}]*\} from "[./]*kit\//), []);
});

test("only the checks of a link, which may hold anything, use any", () => {
  assert.deepEqual(filesWith(/[{(<,:>] ?any[})[\],>]/), ["playground/link.js"]);
});
