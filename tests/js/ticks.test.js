import assert from "node:assert/strict";
import { test } from "node:test";
import { scaleLinear, scaleLog } from "d3-scale";
import { labelWidth, leftMargin, xTicks, yTicks } from "../../static/js/kit/charts/ticks.js";

const labels = ({ ticks, format }) => ticks.map(format).join(" | ").replaceAll("\u00a0", " ");
const upright = (domain, scale = scaleLinear) => scale(domain, [275, 0]);

for (const [name, domain, expected] of [
  ["latitudes", [40.68, 40.78], "40.68 | 40.70 | 40.72 | 40.74 | 40.76 | 40.78"],
  ["longitudes", [-74.02, -73.98], "−74.02 | −74.01 | −74.00 | −73.99 | −73.98"],
  ["years", [1960, 2010], "1960 | 1970 | 1980 | 1990 | 2000 | 2010"],
  ["prices", [0, 500000], "0 | 100k | 200k | 300k | 400k | 500k"],
  ["millions", [0, 2.5e6], "0 | 0.5M | 1.0M | 1.5M | 2.0M | 2.5M"],
  ["close large values", [100010, 100014], "100,010 | 100,011 | 100,012 | 100,013 | 100,014"],
  ["both signs", [-1, 1], "−1.0 | −0.5 | 0 | 0.5 | 1.0"],
  ["tiny values", [0, 4e-7], "0 | 10⁻⁷ | 2 × 10⁻⁷ | 3 × 10⁻⁷ | 4 × 10⁻⁷"],
  ["a column of zeros", [0, 0], "0"],
]) {
  test(`ticks for ${name}`, () => assert.equal(labels(yTicks(upright(domain))), expected));
}

test("shares are percentages with the digits of their step", () => {
  const axis = yTicks(upright([0.97, 0.99]), { isShare: true });
  assert.equal(labels(axis), "97.0% | 97.5% | 98.0% | 98.5% | 99.0%");
});

test("on a log scale each tick has its own digits", () => {
  assert.equal(labels(yTicks(upright([0.01, 100], scaleLog))), "0.01 | 0.1 | 1 | 10 | 100");
  assert.equal(labels(yTicks(upright([4e4, 6e5], scaleLog))), "50k | 100k | 200k | 500k");
});

/** The number that a reader takes a label for. */
function read(label) {
  const plain = label
    .replace(/^(−?)10(?=[⁻⁰¹²³⁴-⁹])/, "$11\u00a0×\u00a010")
    .replace(/\s×\s10/, "e")
    .normalize("NFKD");
  const suffix = { k: "e3", M: "e6", B: "e9" };
  return Number(plain.replace(/[,−kMB]/g, (sign) => ({ ",": "", "−": "-", ...suffix })[sign]));
}

test("at any size and offset, labels read as their ticks, stay apart and fit their margin", () => {
  for (let power = -12; power <= 18; power++) {
    for (const offset of [0, -0.4, 1, 9.7, -73, 1960, 123456]) {
      for (const span of [1, 1.7, 3, 6.5]) {
        const domain = [offset, offset + span].map((end) => end * 10 ** power);
        const [x, y] = [scaleLinear(domain, [0, 250]), upright(domain)];
        const across = xTicks(x);
        for (const { ticks, format } of [across, yTicks(y)]) {
          assert.ok(ticks.length > 1, `${domain}`);
          for (const tick of ticks) {
            const error = Math.abs(read(format(tick)) - tick) / (domain[1] - domain[0]);
            assert.ok(error < 1e-6, `${tick} reads ${format(tick)}`);
          }
        }
        assert.ok(x(across.ticks[1]) - x(across.ticks[0]) > labelWidth(across));
        assert.ok(leftMargin(y, 0) > labelWidth(yTicks(y)));
      }
    }
  }
});
