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
  (figure.open.code ? update : showPanel)(figure, {
    code,
    codeKey: key,
    fetchingCode: false,
    dataError: undefined,
  });
}

/**
 * Save the file that the script reads. It is made from the figure's settings and files.
 * @param {Host} figure
 * @param {string} name
 */
async function downloadData(figure, name) {
  // While the code is being fetched, `name` may be that of the settings before.
  if (figure.open.fetchingData || figure.open.fetchingCode) return;
  update(figure, { fetchingData: true, dataError: undefined });
  const { endpoint, fields } = figure.description;
  try {
    download(await transport.dataFile(endpoint, figure.body()), name);
  } catch (error) {
    update(figure, { dataError: labeled(/** @type {Error} */ (error).message, fields) });
  }
  update(figure, { fetchingData: false });
}

/** @type {(figure: Host, name: string) => unknown} */
function dataNote(figure, name) {
  const { fetchingData, dataError } = figure.open;
  const note = html`Put <code>${name}</code> beside the script or the notebook.`;
  return html`<div class="panel-bar">
    <span role="status">${fetchingData ? "Writing the data file…" : (dataError ?? note)}</span>
    <button @click=${() => downloadData(figure, name)}>Data</button>
  </div>`;
}

/** @param {Host} figure */
export function codePanel(figure) {
  refreshCode(figure);
  const { code, tab = "pytorch" } = figure.open;
  if (!code) return html`<div class="panel"><pre>Writing the script…</pre></div>`;
  if (code instanceof Error)
    return html`<div class="panel"><pre>${labeled(code.message, figure.description.fields)}</pre></div>`;
  const { text, html: highlighted } = code[tab];
  const file = `${figure.description.name.replaceAll("-", "_")}_${tab}`;
  const isScript = tab === "pytorch";
  const saveNotebook = () =>
    download(new Blob([JSON.stringify(code.notebook, null, 1)]), `${file}.ipynb`);
  return html`<div class="panel">
    <div class="panel-bar">
      <div class="segments">${Object.entries({ pytorch: "PyTorch", numpy: "Engine’s NumPy" }).map(
        ([key, label]) =>
          html`<button aria-pressed=${key === tab} @click=${() => update(figure, { tab: key })}
            >${label}</button>`,
      )}</div>
      <button @click=${() => copyAndSay(figure, text, "Code")}>Copy</button>
      <button @click=${() => download(new Blob([text]), `${file}.py`)}>Download</button>
      ${isScript ? html`<button @click=${saveNotebook}>Notebook</button>` : ""}
    </div>
    ${isScript && code.data_file ? dataNote(figure, code.data_file) : ""}
    <pre tabindex="0"><code>${highlighted ? unsafeHTML(highlighted) : text}</code></pre>
  </div>`;
}
