// Getting things out of the page: to the clipboard, or to a file.

/**
 * The older way, which alone works on plain HTTP and in another site's frame.
 * @param {string} text
 */
function copyByCommand(text) {
  let isCopied = false;
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    isCopied = true;
  };
  // Safari copies only while something is selected.
  const selected = Object.assign(document.createElement("span"), { textContent: text });
  document.body.append(selected);
  getSelection()?.selectAllChildren(selected);
  document.addEventListener("copy", supply);
  document.execCommand("copy");
  document.removeEventListener("copy", supply);
  selected.remove();
  return isCopied;
}

/** Resolves to whether the browser allowed it. @param {string} text */
export async function copy(text) {
  try {
    if (!copyByCommand(text)) await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
