// The vocabulary of the figure kit.

/** @typedef {Record<string, any>} State A figure's request fields and view options together. */
/** @typedef {Record<string, any>} Changes New values by dotted path, such as `init.std`. */
/** @typedef {Record<string, any>} Schema One request field's JSON Schema. */
/** @typedef {import("d3").ScaleContinuousNumeric<number, number>} Scale */

/**
 * What the server says about a figure.
 * @typedef {object} Description
 * @property {string} name
 * @property {string} question
 * @property {string | null} claim The sentence that its verdict judges.
 * @property {string} endpoint
 * @property {State} defaults
 * @property {string[]} dataFields Sent all together or not at all.
 * @property {string[]} fileFields Each holds a File or null. No link holds them.
 * @property {string[]} formFields The text fields that a form sends beside its files.
 * @property {Record<string, Schema>} fields
 */

/**
 * A link that is short enough for a QR code, with luck.
 * @typedef {object} Handout
 * @property {URL} link It holds only what differs from the start.
 * @property {string} lacks A sentence on what it leaves out, if anything.
 */

/**
 * What the footer and present mode need of a figure, or of the playground.
 * @typedef {object} Host
 * @property {HTMLElement} root
 * @property {Description} description
 * @property {boolean} isAlone Whether this is its own page.
 * @property {number} width
 * @property {State} open Which panels are open.
 * @property {() => void} redraw
 * @property {() => State} body Its API request.
 * @property {URL} link It is never too long for a server.
 * @property {string} [linkLacks] A sentence on what `link` leaves out, if anything.
 * @property {boolean} [hasResult] False while the picture is not that of the current settings.
 * @property {Handout[]} handouts From the fullest to the shortest.
 * @property {() => void} restore Go back to the state that the page was opened in.
 * @property {(isHidden: boolean) => void} [setHidden] Present mode has hidden it, or shown it again.
 */

/**
 * A file that a figure offers.
 * @typedef {object} Offer
 * @property {string} label On the button.
 * @property {string} name The file's name.
 * @property {() => Blob | Promise<Blob>} make
 * @property {boolean} [isPrimary]
 */

/**
 * What a drawing is given.
 * @typedef {object} Scene
 * @property {any} result The latest answer, or a preview of one that is on its way.
 * @property {State} shown The state that `result` answers. Label the picture from this.
 * @property {{result: any, shown: State}} instant The answer that follows the definition's
 *   `instant` fields, of which `result` and `shown` may hold older values.
 * @property {State} state The state now, which may be ahead of `shown`.
 * @property {boolean} isFinished False for a preview, after Stop or a refusal, and when the reader
 *   has waited a moment for a newer answer. Conclude nothing from `result` then.
 * @property {string} problem Why the latest request was refused, or "".
 * @property {string | null} claim
 * @property {number} width In CSS pixels.
 * @property {(changes: Changes) => void} set Change the state, the URL and the picture. The
 *   reader is asked before a file is removed.
 * @property {State} local Scratch space for what no link should keep, such as a hover.
 * @property {State} memory JSON that outlasts a reload but is in no link, such as earlier scores.
 * @property {(text: string) => string} labeled A server's message, with labels for its paths.
 * @property {(offer: Offer) => unknown} downloadButton The only way to offer a result as a file.
 * @property {() => void} redraw Call after changing `local`.
 * @property {(path: string, options?: Schema) => unknown} control A field's control, to place.
 */

/**
 * The default export of a file in js/figures.
 * @typedef {object} Definition
 * @property {(scene: Scene) => unknown} draw The picture, as a lit-html template.
 * @property {(scene: Scene) => unknown} [caption] By default, the result's verdict. It is never
 *   asked about a preview, or a run that was stopped or refused.
 * @property {(scene: Scene) => unknown} [previewCaption] How far a run has come.
 * @property {string[]} controls The fields in view: at most four.
 * @property {string[]} [more] The fields behind "More".
 * @property {{fields: string[], with: State}} [instant] Fields whose change must not retrain:
 *   it sends a second request, `with` settings that leave the training out.
 * @property {string[]} [aboutFile] Fields that mean nothing without the reader's file, so that no
 *   link holds them while there is one. The form's text fields and `corrections` always count.
 * @property {string[]} [redrawsFor] Fields that the drawing applies by itself, with no request.
 * @property {Changes} [start] Where this figure differs from its endpoint's defaults.
 * @property {Record<string, Schema>} [view] Options kept in the URL but never sent: a schema
 *   with a `default` for each.
 * @property {{label: string, set: Changes, breaks?: boolean}[]} [tries] One-click experiments.
 * @property {{every: number, run: (scene: Scene) => void}} [tick] An animation's step, every so
 *   many ms while the figure is on screen.
 */

export {};
