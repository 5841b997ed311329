// The same on every figure: its code, its API call, its link and its picture.
/** @import {Figure} from "./figure.js" */
import { html, nothing, unsafeHTML } from "../../vendor/draw.js";
import { call, endpointUrl, filesIn, formParts } from "./api.js";
import { copy, download } from "./share.js";

/** Servers and proxies refuse addresses much longer than this. */
export const LONGEST_LINK = 8000;

/**
 * What the footer needs of a figure.
 * @typedef {Pick<Figure, "root" | "open" | "redraw" | "body" | "link" | "isAlone">
 *   & {description: {name: string, endpoint: string, formFields?: string[]}, tooLarge?: () => void}} Host
 */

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

/** @type {(figure: Host, changes: Record<string, unknown>) => void} */
function update(figure, changes) {
  Object.assign(figure.open, changes);
  figure.redraw();
}

/** @type {(figure: Host, text: string, what: string, aside?: string) => Promise<void>} */
async function copyAndSay(figure, text, what, aside = "") {
  await copy(text);
  say(figure, `${what} copied${aside}`);
}

/** @type {(figure: Host, said: string) => void} */
function say(figure, said) {
  clearTimeout(figure.open.saidTimer);
  update(figure, { said, saidTimer: setTimeout(() => update(figure, { said: "" }), 4000) });
}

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
  const code = await call(`${figure.description.endpoint}/code`, body).catch((error) => error);
  update(figure, { code, codeKey: key, fetchingCode: false });
}

/** @param {Host} figure */
function codePanel(figure) {
  refreshCode(figure);
  const { code, tab = "pytorch" } = figure.open;
  if (!code) return html`<div class="panel"><pre>Writing the script…</pre></div>`;
  if (code instanceof Error) return html`<div class="panel"><pre>${code.message}</pre></div>`;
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

/** @param {Host} figure */
const apiPanel = (figure) =>
  html`<div class="panel">
    <div class="panel-bar">
      <a href=${endpointUrl(`../../docs#/experiments/${figure.description.endpoint}`).href}
        >POST /api/v1/${figure.description.endpoint}</a>
      <button @click=${() => copyAndSay(figure, curl(figure), "Command")}>Copy as curl</button>
    </div>
    <pre class="wraps" tabindex="0"><code>${curl(figure)}</code></pre>
  </div>`;

/** @param {Host} figure */
function copyLink(figure) {
  const { href } = figure.link;
  const aside = filesIn(figure.body()).length ? ". It holds your settings, but not your file." : "";
  if (href.length <= LONGEST_LINK) copyAndSay(figure, href, "Link", aside);
  else if (figure.tooLarge) figure.tooLarge();
  else say(figure, "This is too much for a link. The API call holds all of it.");
}

/** @param {Host} figure */
export function footer(figure) {
  const { panel, said } = figure.open;
  /** @type {(name: string, label: unknown) => unknown} */
  const opener = (name, label) =>
    html`<button aria-expanded=${panel === name}
      @click=${() => update(figure, { panel: panel === name ? "" : name, codeKey: "" })}
      >${label}</button>`;
  /** @param {"svg" | "png"} kind */
  const save = async (kind) => {
    const { picture } = await import("./picture.js");
    download(await picture(figure.root, kind), `${figure.description.name}.${kind}`);
  };
  return html`<div class="footer">
      ${opener("code", html`<code aria-hidden="true">&lt;/&gt;</code> PyTorch`)}
      ${opener("api", html`<code aria-hidden="true">{ }</code> API`)}
      <button @click=${() => copyLink(figure)}>Copy link</button>
      <button @click=${() => save("svg")}>Save SVG</button>
      <button @click=${() => save("png")}>Save PNG</button>
      ${figure.isAlone ? nothing : html`<a href=${figure.link.href}>Open alone</a>`}
      <span class="said" role="status">${said}</span>
    </div>
    ${panel === "code" ? codePanel(figure) : nothing} ${panel === "api" ? apiPanel(figure) : nothing}`;
}
