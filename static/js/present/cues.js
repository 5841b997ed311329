// The links that share the screen with a figure. The clicker follows them in turn.
/** @import {Host} from "../kit/core/types.js" */
/** @import {Slide} from "./slides.js" */
/** @import {Step} from "./steps.js" */
import { wordsOf } from "./slides.js";

/** The clicker reaches a stage as one of the figure's own steps. */
const STAGE_ONLY = /^\?stage=[^&]*$/;

/** @param {Slide} slide */
const cuesOf = ({ root, withFigure }) =>
  withFigure
    .flatMap((block) => [...block.querySelectorAll("a")])
    .filter((link) => link.dataset.sets === root?.dataset.id && !STAGE_ONLY.test(link.search));

/** Mark the link that the figure is showing, if any. @type {(slide: Slide, current?: Element) => void} */
export function markCue(slide, current) {
  for (const link of cuesOf(slide)) link.toggleAttribute("data-followed", link === current);
}

/** @type {(slide: Slide, figure: Host, way: number) => Step | undefined} */
export function cueStep(slide, figure, way) {
  const cues = cuesOf(slide);
  const at = cues.findIndex((link) => link.hasAttribute("data-followed"));
  const next = cues[at + way];
  if (way > 0 ? !next : at < 0) return undefined;
  const act = () => {
    markCue(slide, next);
    figure.followLink(next?.search ?? "");
  };
  return { label: next ? `Follow the link “${wordsOf(next)}”` : "Undo the link", act };
}
