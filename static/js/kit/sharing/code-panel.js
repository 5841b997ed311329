// The panel that shows a figure's Python scripts.
/** @import {Host} from "../core/types.js" */
import { html, unsafeHTML } from "../../../vendor/draw.js";
import { labeled } from "../core/messages.js";
import { filesIn } from "../transport/api.js";
import { transport } from "../transport/transport.js";
import { copyAndSay, showPanel, update } from "./panels.js";
import { download } from "./share.js";

/**
 * Fetch the code for the current settings, one request at a time, while its panel is open.
 * @param {Host} figure
 */
async function refreshCode(figure) {
  const named = filesIn(figure.body()).map(([field, { name }]) => [field, { name }]);
  const body = { ...figure.body(), ...Object.fromEntries(named) };
  const key = JSON.stringify(body);
  if (figure.open.fetchingCode || figure.open.codeKey === key) return;
  figure.open.fetchingCode = true;
  const code = await transport.script(figure.description.endpoint, body).catch((error) => error);
  // The first script makes the panel grow. Later ones come while the reader is at the controls.
  (figure.open.code ? update : showPanel)(figure, { code, codeKey: key, fetchingCode: false });
}

/** @param {Host} figure */
export function codePanel(figure) {
  refreshCode(figure);
  const { code, tab = "pytorch" } = figure.open;
  if (!code) return html`<div class="panel"><pre>Writing the script…</pre></div>`;
  if (code instanceof Error)
    return html`<div class="panel"><pre>${labeled(code.message, figure.description.fields)}</pre></div>`;
  const { text, html: highlighted } = code[tab];
  const file = `${figure.description.name.replaceAll("-", "_")}_${tab}.py`;
  return html`<div class="panel">
    <div class="panel-bar">
      <div class="segments">${Object.entries({ pytorch: "PyTorch", numpy: "Engine’s NumPy" }).map(
        ([key, label]) =>
          html`<button aria-pressed=${key === tab} @click=${() => update(figure, { tab: key })}
            >${label}</button>`,
      )}</div>
      <button @click=${() => copyAndSay(figure, text, "Code")}>Copy</button>
      <button @click=${() => download(new Blob([text]), file)}>Download</button>
    </div>
    <pre tabindex="0"><code>${highlighted ? unsafeHTML(highlighted) : text}</code></pre>
  </div>`;
}
