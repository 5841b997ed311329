// Writing the elements of a saved picture.

let lastId = 0;

/** Drawing programs know rgba(), but not the color() that browsers compute from a mix. @param {string} css */
const withPlainColors = (css) =>
  css.replace(/color\(srgb ([^)]*)\)/g, (_, parts) => {
    const [red, green, blue, alpha = 1] = parts.split(/[ /]+/).map(Number);
    return `rgba(${[red, green, blue].map((part) => Math.round(255 * part))},${alpha})`;
  });

/** @type {(tag: string, attributes: Record<string, unknown>, into?: Element) => SVGElement} */
export function create(tag, attributes, into) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  assign(element, attributes);
  into?.append(element);
  return element;
}

/** @type {(element: Element, attributes: Record<string, unknown>) => void} */
export function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(name, withPlainColors(String(value)));
}

/**
 * Add a gradient or a clipping path. Returns the element, and the value that refers to it.
 * @type {(tag: string, attributes: Record<string, unknown>, into: Element) => [SVGElement, string]}
 */
export function define(tag, attributes, into) {
  const id = `${tag}-${++lastId}`;
  return [create(tag, { id, ...attributes }, into), `url(#${id})`];
}

/** @type {(computed: CSSStyleDeclaration, names: string[]) => string} */
export const declarations = (computed, names) =>
  names.map((name) => `${name}:${computed.getPropertyValue(name)}`).join(";");
