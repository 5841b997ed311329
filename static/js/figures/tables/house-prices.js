/** @import {Definition} from "../../kit/core/types.js" */
/** @import {TableScene} from "./workflow/shared.js" */
import { caption, MLP_SETTINGS, view, workflow } from "./workflow/workflow.js";

/** @type {Definition<TableScene>} */
export default {
  controls: ["log_target", "standardize", "center_target", "seed"],
  more: [...MLP_SETTINGS, "folds"],
  start: { log_target: true },
  view: view("look"),
  tries: [
    {
      label: "leave the target uncentered",
      set: { center_target: false, stage: "compare" },
      breaks: true,
    },
    { label: "skip standardizing", set: { standardize: false, stage: "compare" }, breaks: true },
  ],
  draw: (scene) => workflow(scene),
  caption,
  previewCaption: caption,
};
