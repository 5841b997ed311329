// The panel that shows a figure's request as a curl command.
/** @import {Host} from "../core/types.js" */
import { html } from "../../../vendor/draw.js";
import { endpointUrl, filesIn, formParts } from "../transport/api.js";
import { copyAndSay } from "./panels.js";

/** @param {string} text */
const shellQuoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {Host} figure */
function curl(figure) {
  const { endpoint, formFields } = figure.description;
  const body = figure.body();
  /** Unlike -F, --form-string gives no meaning to @, < or a semicolon. */
  const form = formParts(body, formFields).map(([name, value]) =>
    value instanceof File
      ? `-F ${shellQuoted(`${name}=@"${value.name.replace(/["\\]/g, "\\$&")}"`)}`
      : `--form-string ${shellQuoted(`${name}=${value}`)}`,
  );
  const json = ["-H 'Content-Type: application/json'", `-d ${shellQuoted(JSON.stringify(body))}`];
  const parts = filesIn(body).length ? form : json;
  return [`curl ${shellQuoted(endpointUrl(endpoint).href)}`, ...parts].join(" \\\n  ");
}

/** @param {Host} figure */
export const apiPanel = (figure) =>
  html`<div class="panel">
    <div class="panel-bar">
      <a href=${endpointUrl(`../../docs#/experiments/${figure.description.endpoint}`).href}
        >POST /api/v1/${figure.description.endpoint}</a>
      <button @click=${() => copyAndSay(figure, curl(figure), "Command")}>Copy as curl</button>
    </div>
    <pre class="wraps" tabindex="0"><code>${curl(figure)}</code></pre>
  </div>`;
