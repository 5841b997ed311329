// The row of buttons under every figure, and the panel that each opens.
/** @import {Host} from "../core/types.js" */
import { html, nothing } from "../../../vendor/draw.js";
import { IN_NOTEBOOK } from "../transport/in-notebook.js";
import { apiPanel } from "./api-panel.js";
import { forClass } from "./class-address.js";
import { codePanel } from "./code-panel.js";
import { copyAndSay, showPanel } from "./panels.js";
import { sharePanel } from "./share-panel.js";

const IS_EMBEDDED = document.body.classList.contains("embedded");

/** @param {Host} figure */
const uncopiedPanel = (figure) =>
  html`<div class="panel">
    <pre class="wraps" tabindex="0" style="-webkit-user-select: all; user-select: all"><code>${figure.open.uncopied}</code></pre>
    <p class="aside" role="alert">The browser would not copy this. Select it, and copy it by hand.
      ${figure.open.lacks}</p>
  </div>`;

/** @param {Host} figure */
const copyLink = (figure) =>
  copyAndSay(figure, forClass(figure.link).href, "Link", figure.linkLacks);

/** @type {Record<string, (figure: Host) => unknown>} */
const PANELS = { code: codePanel, api: apiPanel, share: sharePanel, uncopied: uncopiedPanel };

/** @param {Host} figure */
function openInLab(figure) {
  // Made when it is used, since the playground draws its footer many times a second.
  /** @param {Event} event */
  const aim = (event) => {
    /** @type {HTMLAnchorElement} */ (event.currentTarget).href = figure.link.href;
  };
  return html`<a href=${location.pathname} target="_blank" @pointerdown=${aim} @click=${aim}
    >Open in MLP Lab</a>`;
}

/** @param {Host} figure */
export function footer(figure) {
  const { panel, said } = figure.open;
  /** @type {(name: string, label: unknown) => unknown} */
  const opener = (name, label) =>
    html`<button aria-expanded=${panel === name}
      @click=${() => showPanel(figure, { panel: panel === name ? "" : name, codeKey: "", way: "" })}
      >${label}</button>`;
  const forSite = html`${opener("api", html`<code aria-hidden="true">{ }</code> API`)}
    <button @click=${() => copyLink(figure)}>Copy link</button>
    ${opener("share", "Share")}
    <button data-presents=${figure.root.dataset.id}>Present</button>`;
  return html`<div class="footer">
      ${opener("code", html`<code aria-hidden="true">&lt;/&gt;</code> PyTorch`)}
      ${IN_NOTEBOOK ? opener("share", "Share") : forSite}
      ${IS_EMBEDDED ? openInLab(figure) : nothing}
      <span class="said" role="status">${said}</span>
    </div>
    ${PANELS[panel]?.(figure) ?? nothing}`;
}
