import assert from "node:assert/strict";
import { test } from "node:test";
import { comparison } from "../../static/js/figures/playground/comparison.js";
import {
  begin,
  isLong,
  requestFor,
  rewound,
  settingsAt,
  shortened,
  withCheckpoint,
  withEdits,
  withSettings,
} from "../../static/js/figures/playground/history.js";
import { stopsWithin, Timeline } from "../../static/js/figures/playground/timeline.js";

const START = {
  dataset: "circles",
  noise: 0.1,
  features: ["x1", "x2"],
  hidden: [4, 2],
  init: { scheme: "normal", std: 1 },
  seed: 0,
  learning_rate: 0.05,
  l2: 0,
  stop_when: "never",
};
const OWN = { inputs: [[1, 2]], labels: [0], test: [false] };
const edit = (value, unit = 0) => ({ layer: 0, unit, source: 1, value });
const at = (epoch, step = 10 * epoch) => ({ epoch, step, parameters: "AAAA", moments: "BBBB" });
const set = (history, epoch, changes) =>
  withSettings(history, epoch, { ...settingsAt(history, epoch), ...changes });
const asSent = (value) => JSON.parse(JSON.stringify(value));

test("each epoch has the settings that were in force at it", () => {
  const run = set(set(begin(START), 50, { l2: 0.2 }), 70, { learning_rate: 1 });
  assert.deepEqual(
    [0, 49, 50, 99].map((epoch) => settingsAt(run, epoch).l2),
    [0, 0, 0.2, 0.2],
  );
  assert.deepEqual(asSent(requestFor(run, 60)), {
    ...START,
    changes: [{ epoch: 50, settings: { l2: 0.2 } }],
    epochs: 60,
  });
  assert.deepEqual(asSent(requestFor(run, 20)), { ...START, epochs: 20 });
});

test("a change replaces what came after it, and one that is taken back leaves no trace", () => {
  const run = set(begin(START), 50, { l2: 0.2 });
  assert.deepEqual(set(run, 20, { l2: 0.1 }).changes, [{ epoch: 20, settings: { l2: 0.1 } }]);
  assert.deepEqual(set(run, 50, { l2: 0 }).changes, []);
  assert.equal(run.changes.length, 1);
});

test("a setting before training and a stop condition at any time belong to the start", () => {
  const run = set(set(begin(START), 0, { l2: 0.1 }), 9, { stop_when: "epoch" });
  assert.deepEqual(asSent([run.start, run.changes]), [
    { ...START, l2: 0.1, stop_when: "epoch" },
    [],
  ]);
});

test("rewinding keeps the edits made before training, and no others", () => {
  let run = withEdits(begin(START), 0, [edit(1), edit(5, 1)]);
  run = withEdits(withEdits(run, 0, [edit(2)]), 7, [edit(3)]);
  for (const each of [run, shortened(run, at(9)), withCheckpoint(run, at(0, 4))]) {
    assert.deepEqual(asSent(rewound(each, START).changes), [
      { epoch: 0, edits: [edit(5, 1), edit(2)] },
    ]);
  }
});

test("a trained model is no start, even if its optimizer has taken no step", () => {
  assert.deepEqual(rewound(begin(START, at(107, 0)), START).changes, []);
  assert.equal(rewound(begin(START, at(0)), START).changes[0].checkpoint.parameters, "AAAA");
});

test("a request begins at the last weights that no change accounts for", () => {
  const run = set(withCheckpoint(set(begin(START), 3, { l2: 0.2 }), at(5)), 5, { l2: 0.1 });
  assert.deepEqual(asSent(requestFor(run, 8)), {
    ...START,
    l2: 0.2,
    checkpoint: at(5),
    changes: [{ epoch: 5, settings: { l2: 0.1 } }],
    epochs: 3,
  });
  const linked = withCheckpoint(begin(START), at(5), true);
  assert.deepEqual([requestFor(linked, 5).epochs, requestFor(linked, 6).epochs], [5, 1]);
});

test("painting during play makes a history long", () => {
  let run = begin(START);
  for (let epoch = 1; epoch < 30; epoch++) {
    assert.equal(isLong(run), epoch > 21);
    run = set(run, epoch, { dataset: { inputs: Array(950 + epoch).fill([0, 0]) } });
  }
});

const own = begin({ ...START, dataset: OWN });
const edited = withEdits(begin(START), 0, [edit(1)]);
for (const [pinned, current, sentence] of [
  [
    own,
    begin({ ...START, noise: 1, l2: 0.2, dataset: { ...OWN, test: [0], bounds: null } }),
    "Same data, same starting weights. L2: 0 → 0.2.",
  ],
  [
    own,
    begin({ ...START, dataset: { ...OWN, labels: [1] } }),
    "Other data, same starting weights. Data: your own → other points.",
  ],
  [begin(START), edited, "Same data, other starting weights."],
  [edited, edited, "Same data, same starting weights. Change a setting, then press Play."],
  [
    begin(START),
    begin({ ...START, init: { scheme: "normal", std: 2 } }),
    "Same data, other starting weights. Initialization: normal 1 → normal 2.",
  ],
  [
    set(begin(START), 50, { l2: 0.2 }),
    begin({ ...START, l2: 0.2 }),
    "Same data, same starting weights. L2: 0 (then 0.2 from epoch 50) → 0.2.",
  ],
  [
    withEdits(begin(START), 4, [edit(1)]),
    begin(START),
    "Same data, same starting weights. The pinned run had weights edited by hand, first at epoch 4.",
  ],
  [
    begin(START, at(9)),
    begin(START),
    "Same data. The pinned run was opened already trained, so its start is not known. Change a setting, then press Play.",
  ],
]) {
  test(`a pin says: ${sentence}`, () => assert.equal(comparison(pinned, current), sentence));
}

test("the slider stops both at an epoch and where that epoch blew up", () => {
  const timeline = new Timeline();
  const ending = { status: "diverged", step: 34 };
  timeline.add({ epoch: 3, train_loss: 1, test_loss: 1, checkpoint: at(3) });
  timeline.add({ epoch: 3, train_loss: 1e9, test_loss: 1e9, checkpoint: at(3, 33) }, ending);
  assert.deepEqual([timeline.nearest(3).ending, timeline.nearest(4).ending], [undefined, ending]);
  assert.deepEqual(timeline.losses, [[3, 1, 1]]);
  timeline.cut(3);
  assert.equal(timeline.stops.length, 1);
});

test("stops are thinned to any budget, keeping both ends", () => {
  const stops = Array.from({ length: 2000 }, (_, epoch) => ({ checkpoint: at(epoch) }));
  for (const bytes of [0, 80, 4000]) {
    const kept = stopsWithin(stops, bytes);
    assert.ok(kept.length <= Math.max(2, bytes / 8));
    assert.deepEqual([kept[0], kept.at(-1)], [stops[0], stops.at(-1)]);
  }
});
