import { transport } from "../../kit/transport/transport.js";
import { Playground } from "./controller.js";
import { recallVisit } from "./kept.js";

/** @param {HTMLElement} root */
export async function mount(root) {
  const [offered, kept] = await Promise.all([
    transport.read("playground/lessons"),
    recallVisit(root),
  ]);
  new Playground(root, offered, kept);
}
