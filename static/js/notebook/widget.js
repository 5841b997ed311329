// What runs in the notebook's own page. The figure is in a sandboxed frame, so that neither's styles,
// keys, address or storage reach the other. This passes messages between the frame and the kernel.
// It imports nothing, since anywidget sends it as it is.

/** A kernel that is running a cell answers only afterward, and one that was restarted never does. */
const PATIENCE_MS = 4000;
/** No event tells of a change of theme, so it is looked up this often. */
const THEME_MS = 500;
const WAITING = "Waiting for Python. If the kernel was restarted, run this cell again.";
const GONE = "The kernel has stopped or was restarted. Run this cell again.";
const FRAME_STYLE = `display: block; width: 100%; max-width: 1060px; height: 0; border: 0;
  border-radius: 8px`;
const NOTICE_STYLE = `max-width: 1060px; margin: 0; border-radius: 8px;
  background: #31353d; color: #fff; line-height: 2.4; text-align: center`;

/**
 * The frame's color scheme is dark if the notebook's text is light. That holds in any notebook,
 * whatever it calls its themes.
 * @param {HTMLElement} frame
 */
function matchTheme(frame) {
  const [red, green, blue] = (getComputedStyle(frame).color.match(/[\d.]+/g) ?? []).map(Number);
  frame.style.colorScheme = red + green + blue > 384 ? "dark" : "light";
}

/** @param {{model: any, el: HTMLElement}} view */
function render({ model, el }) {
  const frame = Object.assign(document.createElement("iframe"), { title: "MLP Lab figure" });
  frame.sandbox.add("allow-scripts", "allow-downloads");
  frame.style.cssText = FRAME_STYLE;
  frame.onload = () => matchTheme(frame);
  const themeTimer = setInterval(matchTheme, THEME_MS, frame);
  const notice = Object.assign(document.createElement("p"), { role: "status" });
  notice.style.cssText = NOTICE_STYLE;
  // JupyterLab gives widgets a text color of its own only through this variable.
  el.style.color = "var(--jp-content-font-color1, inherit)";
  el.append(frame, notice);

  /** The timer of each message that is still to be answered. @type {Map<string, number>} */
  const owed = new Map();
  const pageId = `page ${Math.random()}`;

  /** @type {(message: {id: string, kind: string, fields: object}, buffers?: ArrayBuffer[]) => void} */
  function send(message, buffers = []) {
    const timer = setTimeout(() => notice.replaceChildren(WAITING), PATIENCE_MS);
    owed.set(message.id, timer);
    try {
      model.send(message, undefined, buffers);
    } catch {
      fromKernel({ id: message.id, detail: GONE }, []);
    }
  }

  /** @type {(head: {id: string, detail?: string}, buffers: DataView[]) => void} */
  function fromKernel(head, [body]) {
    if (!owed.has(head.id)) return; // It is for another view of this widget.
    clearTimeout(owed.get(head.id));
    owed.delete(head.id);
    notice.replaceChildren();
    if (head.id !== pageId) frame.contentWindow?.postMessage({ ...head, body }, "*");
    else if (head.detail) notice.append(head.detail);
    else {
      frame.srcdoc = new TextDecoder().decode(body);
      frame.style.height = "600px"; // A frame that is out of sight tells its height only later.
    }
  }

  /** @param {MessageEvent} event */
  function fromFrame({ source, data }) {
    if (source !== frame.contentWindow) return;
    if (data.height) frame.style.height = `${data.height}px`;
    else send(data.message, data.buffers);
  }

  model.on("msg:custom", fromKernel);
  addEventListener("message", fromFrame);
  send({ id: pageId, kind: "page", fields: {} });
  return () => {
    clearInterval(themeTimer);
    model.off("msg:custom", fromKernel);
    removeEventListener("message", fromFrame);
  };
}

export default { render };
