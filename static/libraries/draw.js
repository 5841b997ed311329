export {
  area,
  color,
  contours,
  curveLinear,
  curveMonotoneX,
  curveStepAfter,
  extent,
  format,
  geoIdentity,
  geoPath,
  interpolateRgb,
  line,
  max,
  min,
  range,
  scaleBand,
  scaleLinear,
  scaleLog,
} from "d3";
export { html, nothing, render, svg } from "lit-html";
export { guard } from "lit-html/directives/guard.js";
export { live } from "lit-html/directives/live.js";
export { ref } from "lit-html/directives/ref.js";
export { repeat } from "lit-html/directives/repeat.js";
export { unsafeHTML } from "lit-html/directives/unsafe-html.js";
