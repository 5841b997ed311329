// D3's modules one by one: its umbrella package would bring in some that are never used.
export { extent, max, mean, min, minIndex, range, sum } from "d3-array";
export { color } from "d3-color";
export { contours } from "d3-contour";
export { scaleLinear, scaleLog } from "d3-scale";
export { area, line } from "d3-shape";
export { html, nothing, render, svg } from "lit-html";
export { guard } from "lit-html/directives/guard.js";
export { live } from "lit-html/directives/live.js";
export { ref } from "lit-html/directives/ref.js";
export { unsafeHTML } from "lit-html/directives/unsafe-html.js";
