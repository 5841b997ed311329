// Moving to another chapter without leaving the document, since a new document ends full screen.
import { activate } from "../kit/core/content.js";
import { pushAddress } from "../kit/core/history.js";
import { fetchText } from "../kit/transport/server.js";

/** @typedef {{content: Element, title: string, address: URL}} Chapter */

/** The chapters that were left, by path, with their figures as they stood. @type {Map<string, Chapter>} */
const visited = new Map();

/** @param {Document} page */
const contentOf = (page) => /** @type {Element} */ (page.getElementById("content"));

/** @type {(href: string) => Promise<Chapter>} */
export async function fetchChapter(href) {
  const address = new URL(href, location.href);
  const known = visited.get(address.pathname);
  if (known) return known;
  const page = new DOMParser().parseFromString(await fetchText(address), "text/html");
  return { content: contentOf(page), title: page.title, address };
}

/** @param {Chapter} chapter */
export function showChapter({ content, title, address }) {
  const left = {
    content: contentOf(document),
    title: document.title,
    address: pushAddress(address),
  };
  visited.set(left.address.pathname, left);
  left.content.replaceWith(content);
  document.title = title;
  if (!visited.has(address.pathname)) activate(content);
}
