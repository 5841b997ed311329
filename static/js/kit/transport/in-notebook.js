/**
 * Whether this document is the frame of a figure in a notebook. Such a frame has no address and no
 * server. It is given all its code and styles at the start, and the notebook's kernel computes.
 */
export const IN_NOTEBOOK = Boolean(globalThis.document?.body.classList.contains("notebook"));
