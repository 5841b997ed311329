// What to look into when a walk forward's scores cannot be trusted.
/** @import {Scene} from "../walk-forward.js" */
import { html, nothing } from "../../../../vendor/draw.js";
import { share } from "../shared/common.js";

/** @type {(result: Scene["result"], cause: string) => boolean} */
export const isDoubted = (result, cause) => result.doubts.some((doubt) => doubt.cause === cause);

/** @param {Scene} scene */
export function largestReturns({ result }) {
  if (!result.doubts.length) return nothing;
  return html`<table class="scores largest">
    <caption>These scores cannot be trusted. Check the largest returns in your file.</caption>
    <thead><tr><th scope="col">Date</th><th scope="col">Asset</th><th scope="col">Return</th></tr></thead>
    <tbody>${result.largest_returns.map(
      ({ date, asset, value }) =>
        html`<tr><th scope="row">${date}</th><td>${asset}</td><td>${share(value, 1)}</td></tr>`,
    )}</tbody>
  </table>`;
}
