import { transport } from "../kit/transport.js";
import { recallVisit } from "../playground/kept.js";
import { Playground } from "../playground/playground.js";

/** @param {HTMLElement} root */
export async function mount(root) {
  const [offered, kept] = await Promise.all([transport.read("playground/lessons"), recallVisit()]);
  new Playground(root, offered, kept);
}
