// The file in which a learner hands in their answers. lessons/hand_in.py reads it.
/** @import {Answers} from "./answers.js" */

/** CRC-32. A browser offers its own digests only over HTTPS, which a classroom lacks. @param {string} text */
function crc32(text) {
  let sum = ~0;
  for (const byte of new TextEncoder().encode(text)) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return (~sum >>> 0).toString(16).padStart(8, "0");
}

/**
 * The checksum is that of the file with an empty checksum and no white space.
 * @type {(lesson: string, name: string, answers: Answers) => Blob}
 */
export function handIn(lesson, name, answers) {
  const saved = new Date().toISOString();
  const content = { format: "mlp-lab-answers", version: 1, lesson, name, saved, ...answers };
  const checksum = crc32(JSON.stringify({ ...content, checksum: "" }).replaceAll(" ", ""));
  const text = JSON.stringify({ ...content, checksum }, null, 2);
  return new Blob([`${text}\n`], { type: "application/json" });
}
