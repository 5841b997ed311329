// What the charts of the `fitting` figure have in common.
/** @import {Changes} from "../../../kit/core/types.js" */
/** @import {Scene} from "../fitting.js" */
import { settingsOf } from "../../../kit/networks/hinge.js";

/** The length of a run that the reader starts. */
export const EPOCHS = 100;
export const [TRAIN, TEST] = ["var(--baseline)", "var(--ink)"];

/**
 * Moving anything by hand takes over from training, at the weights on screen.
 * @type {(scene: Scene) => Changes<Scene["state"]>}
 */
export const byHand = ({ result }) => ({ ...settingsOf(result.parameters), epochs: 0 });
