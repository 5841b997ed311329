// An error as a page shows it. The API names a field by its path, and a page by its control's label.
/** @import {Schema} from "./types.js" */

const PATH = String.raw`[a-z_]\w*(?:\.\w+|\[\d+\])*`;
/** Quoted text is the reader's own, and is matched only so that it is left alone. */
const MENTION = new RegExp(`“[^”]*”|(?<=^|[.?] )(${PATH}): |\`(${PATH})\``, "g");

/** @param {string} name */
const inWords = (name) => name.replaceAll("_", " ");

/**
 * The label of the field at a path, with any place inside it counted from one.
 * @type {(path: string, fields: Record<string, Schema>) => string | undefined}
 */
function labelOf(path, fields) {
  /** @type {(whole: string, start: string) => boolean} */
  const isWithin = (whole, start) => `${whole}.`.replaceAll("[", ".").startsWith(`${start}.`);
  const known = Object.keys(fields);
  const field = known.find((each) => isWithin(path, each));
  if (!field) {
    const isGroup = known.some((each) => isWithin(each, path));
    return isGroup ? inWords(path[0].toUpperCase() + path.slice(1)) : undefined;
  }
  const inside = [...path.slice(field.length).matchAll(/\[(\d+)\]|\w+/g)].map(([name, index]) =>
    index ? `item ${Number(index) + 1}` : inWords(name),
  );
  return [fields[field].title, ...inside].join(", ");
}

/**
 * `detail` with a label in place of each path that begins a sentence or stands in backticks.
 * @type {(detail: string, fields: Record<string, Schema>) => string}
 */
export const labeled = (detail, fields) =>
  detail.replace(MENTION, (text, leading, mentioned) => {
    if (leading === "body") return "The request ";
    const label = (leading ?? mentioned) && labelOf(leading ?? mentioned, fields);
    if (!label) return text;
    return leading ? `${label}: ` : `“${label}”`;
  });
