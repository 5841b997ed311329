// What surrounds a presented figure: its question, the buttons, and what can cover it.
/** @import {Deck} from "./deck.js" */
import { html, nothing } from "../../vendor/draw.js";
import { invitation } from "../kit/sharing/invitation.js";
import { neighbor } from "./slides.js";
import { partsOf } from "./steps.js";

const ICONS = {
  back: "M12.5 4l-6 6 6 6",
  next: "M7.5 4l6 6-6 6",
  restore: "M3.5 10a6.5 6.5 0 1 0 2.2-4.9M5 1.8v4h4",
  qr: "M3 3h5v5H3zM12 3h5v5h-5zM3 12h5v5H3zM12 12h2v2h-2zM17 12v.1M12 17h.1M17 15v2h-2",
  blank: "M3 4h14v10H3zM7 17h6M4 13l12-8",
  full: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4",
  keys: "M6.8 7a3.2 3.2 0 1 1 4.8 2.8C10.5 10.4 10 11 10 12.3M10 16v.1",
  leave: "M4.5 4.5l11 11M15.5 4.5l-11 11",
};
const KEYS = [
  [["→", "Page Down", "Space"], "Reveal, then move on"],
  [["←", "Page Up"], "Go back"],
  [["Shift →", "Shift ←"], "Skip to the next or previous question"],
  [["R"], "Restore the preset"],
  [["Q"], "Show this figure’s QR code"],
  [["B", "."], "Blank the screen"],
  [["F", "F5"], "Full screen"],
  [["Tab"], "Reach a control, which then takes the arrows"],
  [["Esc"], "Leave"],
];

/** @type {(icon: keyof typeof ICONS, label: string, key: string, act: () => void, isOff?: boolean) => unknown} */
const button = (icon, label, key, act, isOff = false) =>
  html`<button aria-label=${label} title="${label} (${key})" aria-disabled=${isOff} @click=${act}
    ><svg viewBox="0 0 20 20" aria-hidden="true"><path d=${ICONS[icon]} /></svg></button>`;

/** @param {Deck} deck */
function buttons(deck) {
  const { at, slides, isRevealed } = deck;
  const isFirst = at === 0 && !isRevealed && !neighbor(-1);
  return html`<nav aria-label="Presentation">
    ${button("back", "Back", "←", () => deck.move(-1), isFirst)}
    ${slides.length > 1 ? html`<span>${at + 1} / ${slides.length}</span>` : nothing}
    ${button("next", "Forward", "→", () => deck.move(1))}
    ${button("restore", "Restore the preset", "R", () => deck.restore())}
    ${button("qr", "QR code", "Q", () => deck.toggle("qr"))}
    ${button("blank", "Blank the screen", "B", () => deck.toggle("blank"))}
    ${document.fullscreenEnabled ? button("full", "Full screen", "F", () => deck.fullScreen()) : nothing}
    ${button("keys", "Keys", "?", () => deck.toggle("keys"))}
    ${button("leave", "Leave", "Esc", () => deck.leave())}
  </nav>`;
}

/** @param {Deck} deck */
function parts(deck) {
  const names = partsOf(deck.slide.name);
  if (!names.length || !deck.isRevealed || deck.cover) return nothing;
  return html`<div class="segments">${names.map(
    (name, part) =>
      html`<button aria-pressed=${part === deck.part} @click=${() => deck.showPart(part)}>${name}</button>`,
  )}</div>`;
}

/** @param {Deck} deck */
function cover(deck) {
  if (!deck.cover) return nothing;
  const close = () => deck.toggle(deck.cover);
  if (deck.cover === "blank") {
    return html`<button class="blank" aria-label="Show the screen again" @click=${close}></button>`;
  }
  const keys = html`<dl>${KEYS.map(
    ([keys, effect]) =>
      html`<dt>${[...keys].map((key) => html`<kbd>${key}</kbd>`)}</dt><dd>${effect}</dd>`,
  )}</dl>`;
  return html`<div class="cover">
    ${deck.cover === "keys" ? keys : deck.figure && invitation(deck.figure.handouts)}
    <button class="button" @click=${close}>Back to the figure</button>
  </div>`;
}

/** @param {Deck} deck */
export function screen(deck) {
  const { slide, isRevealed } = deck;
  const topic = document.querySelector("main > header")?.getAttribute("data-topic") ?? "MLP Lab";
  const isAsking = !isRevealed && !deck.cover;
  return html`<header ?inert=${deck.cover === "blank"}>
      <h1 aria-live="polite">${isAsking ? topic : slide.question}</h1>
      ${parts(deck)} ${buttons(deck)}
    </header>
    <div class="slide" ?inert=${!isRevealed || Boolean(deck.cover)}></div>
    <div class="asking" ?hidden=${!isAsking} aria-live="polite">
      <h2>${slide.question}</h2>
      <div class="prompt"></div>
      <button class="button primary" @click=${() => deck.move(1)}>Reveal</button>
      <p class="hints"><span><kbd>→</kbd> reveal</span> <span><kbd>R</kbd> restore</span>
        <span><kbd>Q</kbd> QR code</span> <span><kbd>F</kbd> full screen</span>
        <span><kbd>?</kbd> all keys</span> <span><kbd>Esc</kbd> leave</span></p>
    </div>
    ${cover(deck)}`;
}
