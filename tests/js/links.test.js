import assert from "node:assert/strict";
import { test } from "node:test";
import { fitLink, LONGEST_LINK } from "../../static/js/kit/sharing/links.js";

const PAGE = "http://lab.test/figure/fitting";
const numbers = (count) => Array(count).fill(0.125);

test("a state that fits is held whole", () => {
  const { link, leftOut } = fitLink(PAGE, "", ["seed", "xs", "absent"], { seed: 0, xs: [1, 2] });
  assert.equal(link.href, `${PAGE}?seed=0&xs=[1,2]`);
  assert.deepEqual(leftOut, []);
});

test("the longest value is left out, and the others stay", () => {
  const state = { seed: 3, xs: numbers(500), drawn: numbers(1000) };
  const { link, leftOut } = fitLink(`${PAGE}?drawn=[1]`, "", Object.keys(state), state);
  assert.deepEqual(leftOut, ["drawn"]);
  assert.deepEqual([...link.searchParams.keys()], ["seed", "xs"]);
});

test("points never travel without their labels", () => {
  const state = { seed: 3, xs: numbers(2000), labels: [0, 1] };
  const { link, leftOut } = fitLink(PAGE, "", Object.keys(state), state, ["xs", "labels"]);
  assert.deepEqual(leftOut, ["xs", "labels"]);
  assert.equal(link.search, "?seed=3");
});

test("a link is held up to the limit exactly", () => {
  const room = LONGEST_LINK - `${PAGE}?name=`.length;
  const leftOut = (length) => fitLink(PAGE, "", ["name"], { name: "n".repeat(length) }).leftOut;
  assert.deepEqual([leftOut(room), leftOut(room + 1)], [[], ["name"]]);
});
