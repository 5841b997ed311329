import { endpointUrl } from "../kit/api.js";
import { Playground } from "../playground/playground.js";

/** @param {HTMLElement} root */
export async function mount(root) {
  const lessons = await fetch(endpointUrl("playground/lessons"));
  new Playground(root, await lessons.json());
}
