// An error as a page shows it. The API names a field by its path, and a page by its control's label.
/** @import {Schema} from "./types.js" */

const PATH = String.raw`[a-z_]\w*(?:\.\w+|\[\d+\])*`;
const MENTION = new RegExp(
  [
    "“[^”]*”", // The reader's own text, matched only so that it is left alone.
    `(?<=^|[.?] )(${PATH}): `,
    `\`(${PATH})\``,
    // A request that costs too much ends in a list: "Lower epochs or hidden, or raise batch_size."
    `(?<=\\. Lower (?:[^.]* )?)(?<!the )(${PATH})`,
  ].join("|"),
  "g",
);

/** @param {string} name */
const inWords = (name) => name.replaceAll("_", " ");
/** @param {string} name */
const capitalized = (name) => inWords(name[0].toUpperCase() + name.slice(1));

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
    return isGroup ? capitalized(path) : undefined;
  }
  const inside = [...path.slice(field.length).matchAll(/\[(\d+)\]|\w+/g)].map(([name, index]) =>
    index ? `item ${Number(index) + 1}` : inWords(name),
  );
  const { title = capitalized(field) } = { ...fields[field], ...fields[field].anyOf?.[0] };
  return [title, ...inside].join(", ");
}

/**
 * `detail` with a label in place of each field's path.
 * @type {(detail: string, fields: Record<string, Schema>) => string}
 */
export const labeled = (detail, fields) =>
  detail.replace(MENTION, (text, subject, named, listed) => {
    if (subject === "body") return "The request: ";
    const path = subject ?? named ?? listed;
    const label = path && labelOf(path, fields);
    if (!label) return text;
    return subject ? `${label}: ` : `“${label}”`;
  });
