// A browser shows a `title` only to a mouse. In a figure, a tap or the focus shows it too.

/** A fingertip is far larger than a dot, so the nearest mark within this many pixels counts. */
const REACH = 20;
const MARGIN = 8;

const tip = Object.assign(document.createElement("p"), { id: "title-tip", hidden: true });
tip.ariaHidden = "true";
document.body.append(tip);

/** @type {(text: string, x: number, top: number) => void} */
function show(text, x, top) {
  Object.assign(tip, { textContent: text, hidden: false });
  const most = document.documentElement.clientWidth - tip.offsetWidth - MARGIN;
  const left = Math.max(MARGIN, Math.min(x - tip.offsetWidth / 2, most));
  tip.style.translate = `${left}px ${Math.max(0, top - tip.offsetHeight - MARGIN)}px`;
}

function hide() {
  tip.hidden = true;
}

/** @type {(target: Element, x: number, y: number) => string | undefined} */
function markTitle(target, x, y) {
  let [text, least] = ["", REACH];
  for (const title of target.closest(".chart")?.querySelectorAll("title") ?? []) {
    const mark = /** @type {Element} */ (title.parentElement);
    if (mark.contains(target)) return title.textContent ?? "";
    const box = mark.getBoundingClientRect();
    const gap = Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
    if (gap < least) [text, least] = [title.textContent ?? "", gap];
  }
  return text;
}

/** @param {Element} target */
function showTitle(target) {
  const titled = target.closest("figure [title]");
  const text = titled?.getAttribute("title");
  if (!titled || !text) return hide();
  const box = titled.getBoundingClientRect();
  show(text, box.x + box.width / 2, box.y);
}

document.addEventListener("pointerup", ({ target, pointerType, clientX, clientY }) => {
  if (pointerType === "mouse" || !(target instanceof Element)) return;
  const text = markTitle(target, clientX, clientY);
  if (text) show(text, clientX, clientY - REACH);
  else showTitle(target);
});
document.addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && target.matches(":focus-visible")) showTitle(target);
});
document.addEventListener("keydown", hide);
document.addEventListener("pointerdown", hide);
document.addEventListener("scroll", hide, true);
