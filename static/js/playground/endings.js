// What to say when a run ends by itself, and how to go on.
/** @import {Playground} from "./playground.js" */
import { count, number } from "../kit/format.js";

/** @type {(app: Playground, frame: any) => void} */
export function explainEnding(app, { status, step, epoch }) {
  if (status !== "diverged") {
    const goOn = () => {
      app.set({ stop_when: "never" });
      app.play(true);
    };
    const text = `Stopped after ${count(epoch, "epoch")}: the stop condition is met.`;
    return app.say(text, app.allows("stop_when") ? { "Keep going": goOn } : {});
  }
  const rate = Number(Math.min(app.run.settings.learning_rate / 10, 0.01).toPrecision(2));
  const retry = () => {
    app.set({ learning_rate: rate });
    app.rewind();
    app.play(true);
  };
  app.warn(
    `Training diverged at step ${step.toLocaleString("en-US")}: the weights blew up. This is the
        last state before they did. Try a lower learning rate, a larger batch, or tanh.`,
    app.allows("learning_rate") ? { [`Rewind and try ${number(rate)}`]: retry } : {},
  );
}
