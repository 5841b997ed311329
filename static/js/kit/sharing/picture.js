// A figure's stage and caption as one standalone SVG or PNG. It is made without the server.
import { fontsFor } from "./picture/fonts.js";
import { create } from "./picture/svg.js";
import { trace } from "./picture/trace.js";

const PAD = 24;

/** @param {HTMLElement} root */
async function standalone(root) {
  const parts = [...root.querySelectorAll(".stage, .caption")];
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const width = Math.ceil(boxes[0].width + 2 * PAD);
  const height = Math.ceil(boxes.reduce((sum, box) => sum + box.height + PAD, PAD));
  const image = create("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  create("rect", { width, height, fill: getComputedStyle(document.body).backgroundColor }, image);
  let top = PAD;
  for (const [index, box] of boxes.entries()) {
    const transform = `translate(${PAD - boxes[0].x} ${top - box.y})`;
    trace(parts[index], create("g", { transform }, image));
    top += box.height + PAD;
  }
  create("style", {}, image).textContent = await fontsFor(image.innerHTML);
  return new Blob([new XMLSerializer().serializeToString(image)], { type: "image/svg+xml" });
}

/**
 * @param {HTMLElement} root
 * @param {"svg" | "png"} kind
 * @returns {Promise<Blob>}
 */
export async function picture(root, kind) {
  const vector = await standalone(root);
  if (kind === "svg") return vector;
  const image = Object.assign(new Image(), { src: URL.createObjectURL(vector) });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
