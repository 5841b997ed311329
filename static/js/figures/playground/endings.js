// What to say where a run ended by itself, and how to go on.
/** @import {Notice, Playground} from "./controller.js" */
import { count, number } from "../../kit/core/format.js";

/** @type {(app: Playground) => Notice | undefined} */
export function endingNotice(app) {
  const { ending, frame, settings, isPlaying } = app.run;
  if (!ending || isPlaying || ending === app.local.dismissed) return undefined;
  if (ending.status === "stopped") {
    const goOn = () => {
      app.set({ stop_when: "never" });
      app.play(true);
    };
    return {
      text: `Stopped after ${count(frame.epoch, "epoch")}: the stop condition was met.`,
      actions: app.allows("stop_when") ? { "Keep going": goOn } : {},
    };
  }
  const rate = Number(Math.min(settings.learning_rate / 10, 0.01).toPrecision(2));
  const retry = () => {
    app.set({ learning_rate: rate }, { restart: true });
    app.play(true);
  };
  return {
    text: `Training diverged at step ${ending.step?.toLocaleString("en-US")}: the weights blew up.
      This is the last state before they did. Try a lower learning rate, a larger batch, or tanh.`,
    isProblem: true,
    actions: app.allows("learning_rate") ? { [`Rewind and try ${number(rate)}`]: retry } : {},
  };
}
