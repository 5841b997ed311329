// The server's types, as the playground holds them.
/** @import {OwnClasses, OwnSurface, Requests, Results} from "../../../types/api.js" */

/** @typedef {Requests["playground/live"]} Message */
/** @typedef {Results["playground/live"]} Reply */

/**
 * The playground always asks for a picture.
 * @typedef {Reply & {picture: NonNullable<Reply["picture"]>}} Frame
 */

/** @typedef {NonNullable<Reply["data"]>} Data */
/** @typedef {Frame["picture"]["layers"][number]} Layer */
/** @typedef {Frame["picture"]["maps"][number]} HeatMap */
/** @typedef {Partial<OwnClasses & OwnSurface>} OwnPoints */

/**
 * The name of a data set, or the reader's own points. A name has none of their fields.
 * @typedef {(string | Pick<OwnClasses, "inputs">) & OwnPoints} Dataset
 */

/** @typedef {Omit<NonNullable<Reply["settings"]>, "dataset"> & {dataset: Dataset}} Settings */

/**
 * A link may leave out the optimizer's `moments`.
 * @typedef {Omit<NonNullable<Reply["checkpoint"]>, "moments"> & {moments?: string | null}} Checkpoint
 */

/**
 * What a run can be started from. The server fills in what is missing.
 * @typedef {Partial<Settings> & {checkpoint?: Checkpoint | null}} Model
 */

export {};
