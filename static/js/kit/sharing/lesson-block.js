// A figure as it stands, as a block for a lesson's Markdown file. The body is TOML.
/** @import {Changes} from "../core/types.js" */

/** @type {(key: string) => string} */
const spellKey = (key) => (/^[\w-]+$/.test(key) ? key : spell(key));

/** @type {(value: unknown) => string} */
function spell(value) {
  if (Array.isArray(value)) return `[${value.map(spell).join(", ")}]`;
  if (value instanceof Object) {
    const pairs = Object.entries(value).filter(([, part]) => part !== null && part !== undefined);
    return `{ ${pairs.map(([key, part]) => `${spellKey(key)} = ${spell(part)}`).join(", ")} }`;
  }
  // JSON and TOML spell strings, numbers and booleans alike, but only JSON allows a bare Delete.
  return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
}

/** @type {(name: string, settings: Changes) => string} */
export function lessonBlock(name, settings) {
  // TOML has no null, so a block lists such settings under `unset`.
  const unset = Object.keys(settings).filter((path) => settings[path] === null);
  const lines = Object.entries({ ...settings, unset: unset.length ? unset : null })
    .filter(([, value]) => value !== null)
    .map(([path, value]) => `${path} = ${spell(value)}`);
  return [`\`\`\`{figure} ${name}`, ...lines, "```", ""].join("\n");
}
