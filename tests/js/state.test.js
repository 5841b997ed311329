import assert from "node:assert/strict";
import { test } from "node:test";
import {
  changed,
  differences,
  fromQuery,
  same,
  withQuery,
} from "../../static/js/kit/core/state.js";

const PAGE = "http://lab.test/lab";

test("a change by path copies what it touches", () => {
  const state = { init: { scheme: "normal", std: 1 }, seed: 0 };
  assert.deepEqual(changed(state, { "init.std": 2 }), {
    init: { scheme: "normal", std: 2 },
    seed: 0,
  });
  assert.equal(state.init.std, 1);
  assert.deepEqual(changed({ init: null }, { "init.std": 2 }), { init: { std: 2 } });
});

test("differences are found by value", () => {
  const [start, state] = [
    { hidden: [4, 2], init: { std: 1 } },
    { hidden: [4, 2], init: { std: 3 } },
  ];
  assert.deepEqual(differences(state, start, ["hidden", "init.std"]), ["init.std"]);
});

test("two files are not the same", () => {
  const [a, b] = [new File(["1"], "a.csv"), new File(["1"], "b.csv")];
  assert.ok(same({ file: a }, { file: a }));
  assert.ok(!same({ file: a }, { file: b }));
});

test("every kind of value comes back from a link as it went in", () => {
  const texts = ["tanh", "", "12", "null", "true", "[1]", '"x"', "a&b=c #d+e%2C", "город"];
  for (const value of [...texts, 0, -1.5e-9, null, false, [], [[1, 2], ["3"]], { "a,b": "c" }]) {
    const { href } = withQuery(PAGE, "width.", ["value"], { value });
    assert.deepEqual(fromQuery(new URL(href).search, "width.", ["value"]), { value });
  }
});

test("a figure writes only its own part of the address", () => {
  const address = `${PAGE}?width.seed=1&width.noise=2&depth.seed=5#width`;
  const url = withQuery(address, "width.", ["seed", "noise", "hidden"], {
    seed: 3,
    hidden: [4, 2],
  });
  assert.equal(url.href, `${PAGE}?width.seed=3&depth.seed=5&width.hidden=[4,2]#width`);
});
