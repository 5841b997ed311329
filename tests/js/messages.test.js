import assert from "node:assert/strict";
import { test } from "node:test";
import { labeled } from "../../static/js/kit/core/messages.js";

const FIELDS = {
  hidden: { title: "Hidden units" },
  seed: { title: "Seed" },
  "init.std": { title: "Spread" },
  "network.layers": { title: "Layers" },
  "corrections.date_order": { title: "Dates" },
};
const CASES = [
  [
    "hidden[0]: is too small. seed: is negative.",
    "Hidden units, item 1: is too small. Seed: is negative.",
  ],
  ["network.layers[1].bias: is short.", "Layers, item 2, bias: is short."],
  ["init: needs `init.std`.", "Init: needs “Spread”."],
  ["seed: Set `corrections.date_order`.", "Seed: Set “Dates”."],
  ["body: is too large.", "The request: is too large."],
  [
    "It is slow. Lower hidden or the seed, or raise seed.",
    "It is slow. Lower “Hidden units” or the seed, or raise “Seed”.",
  ],
  ["seed: “A. seed: `hidden`” is a column.", "Seed: “A. seed: `hidden`” is a column."],
  ["seeds: is unknown. Run `make`.", "seeds: is unknown. Run `make`."],
];

for (const [detail, shown] of CASES)
  test(detail, () => assert.equal(labeled(detail, FIELDS), shown));
