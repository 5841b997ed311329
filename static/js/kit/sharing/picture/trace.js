// Copying a part of the page into SVG, as it is laid out now, in the viewport's coordinates.
/** @import {Box} from "./boxes.js" */
import { paintBox } from "./boxes.js";
import { assign, create, declarations } from "./svg.js";

const TEXT_STYLES = [
  ...["font-family", "font-size", "font-weight", "font-style", "font-variant"],
  ...["letter-spacing", "text-transform", "visibility"],
];
const MARK_STYLES = [
  ...TEXT_STYLES,
  ...["fill", "fill-opacity", "opacity", "stroke", "stroke-width", "stroke-opacity"],
  ...["stroke-dasharray", "stroke-linecap", "stroke-linejoin", "paint-order", "stop-color"],
  ...["text-anchor", "dominant-baseline", "baseline-shift", "display", "overflow"],
  ...["image-rendering", "mix-blend-mode", "vector-effect"],
];

/** @type {(box: DOMRect) => Box} */
const plain = ({ x, y, width, height }) => ({ x, y, width, height });

/** @type {(text: string, box: Box, style: CSSStyleDeclaration, into: Element) => void} */
function write(text, { x, y, height }, style, into) {
  const look = `${declarations(style, TEXT_STYLES)};fill:${style.color}`;
  const at = { x, y: y + height / 2, "dominant-baseline": "central", style: look };
  create("text", at, into).textContent = text;
}

/**
 * Word by word, because SVG cannot wrap a line. A word that is broken goes letter by letter.
 * @type {(node: Text, style: CSSStyleDeclaration, into: Element) => void}
 */
function traceText(node, style, into) {
  /** @type {(text: string, start: number) => DOMRect[]} */
  const boxesOf = (text, start) => {
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, start + text.length);
    return [...range.getClientRects()].filter(({ width }) => width);
  };
  for (const word of node.data.matchAll(/\S+/g)) {
    const isBroken = new Set(boxesOf(word[0], word.index).map(({ y }) => y)).size > 1;
    for (const part of word[0].matchAll(isBroken ? /./gu : /.+/g)) {
      const [box] = boxesOf(part[0], word.index + part.index);
      if (box) write(part[0], box, style, into);
    }
  }
}

/** @type {(source: SVGSVGElement, box: Box, into: Element) => void} */
function traceDrawing(source, box, into) {
  const copy = /** @type {Element} */ (source.cloneNode(true));
  const copies = [copy, ...copy.querySelectorAll("*")];
  for (const [index, each] of [source, ...source.querySelectorAll("*")].entries())
    assign(copies[index], { style: declarations(getComputedStyle(each), MARK_STYLES) });
  assign(copy, { ...box, style: `${copy.getAttribute("style")};opacity:1` }); // `into` is faded.
  into.append(copy);
}

/**
 * The browser draws the inside of a form control, so its value is drawn here in its place.
 * @type {(field: HTMLInputElement | HTMLSelectElement, box: Box, into: Element) => void}
 */
function traceField(field, box, into) {
  const style = getComputedStyle(field);
  if (field instanceof HTMLInputElement && field.type === "range") {
    const share = (field.valueAsNumber - +field.min) / (+field.max - +field.min) || 0;
    const [y, r] = [box.y + box.height / 2, 7];
    const track = { x: box.x, y: y - 2, width: box.width, height: 4, rx: 2, opacity: 0.25 };
    create("rect", { ...track, fill: style.color }, into);
    create(
      "circle",
      { cx: box.x + r + share * (box.width - 2 * r), cy: y, r, fill: style.color },
      into,
    );
    return;
  }
  const inside = { ...box, x: box.x + Number.parseFloat(style.paddingLeft) };
  if (field instanceof HTMLSelectElement)
    write(field.selectedOptions[0]?.text ?? "", inside, style, into);
  else if (field.type === "checkbox") write(field.checked ? "☑" : "☐", inside, style, into);
  else write(field.value, inside, style, into);
}

/**
 * What CSS adds ahead of an element's contents: a list's bullet, or a block such as a switch's knob.
 * @type {(element: Element, box: Box, style: CSSStyleDeclaration, into: Element) => void}
 */
function traceOrnaments(element, box, style, into) {
  const px = Number.parseFloat;
  if (style.display === "list-item" && style.listStyleType === "disc") {
    const size = px(style.fontSize);
    const cy = box.y + (px(style.lineHeight) || 1.2 * size) / 2 + size / 12;
    create("circle", { cx: box.x - size, cy, r: size / 6, fill: style.color }, into);
  }
  const before = getComputedStyle(element, "::before");
  if (before.content !== '""' || before.display !== "block") return;
  const x = box.x + px(style.paddingLeft) + (px(before.translate) || 0);
  const y = box.y + px(style.paddingTop);
  paintBox({ x, y, width: px(before.width), height: px(before.height) }, before, into);
}

/** @type {(element: Element, into: Element) => void} */
export function trace(element, into) {
  const style = getComputedStyle(element);
  const hasBox = style.display !== "contents";
  if (hasBox && !element.checkVisibility()) return;
  const box = plain(element.getBoundingClientRect());
  // What is there for screen readers alone is clipped to a single pixel.
  if (style.overflow === "hidden" && Math.max(box.width, box.height) <= 1) return;
  const inside = hasBox ? paintBox(box, style, into) : into;
  if (element instanceof SVGSVGElement) {
    traceDrawing(element, box, inside);
  } else if (element instanceof HTMLCanvasElement) {
    const look = declarations(style, ["image-rendering"]);
    create(
      "image",
      { ...box, href: element.toDataURL(), preserveAspectRatio: "none", style: look },
      inside,
    );
  } else if (element instanceof HTMLInputElement || element instanceof HTMLSelectElement) {
    traceField(element, box, inside);
  } else {
    traceOrnaments(element, box, style, inside);
    for (const child of element.childNodes) {
      if (child instanceof Text) traceText(child, style, inside);
      if (child instanceof Element) trace(child, inside);
    }
  }
}
