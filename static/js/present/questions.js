// The blocks that the clicker asks and then reveals: predictions, and questions that unfold.

/** @param {Element} block */
export const isQuestion = (block) => block.matches(".prediction, details.check");

/** @param {Element[]} blocks */
export const predictionsIn = (blocks) => blocks.filter((block) => block.matches(".prediction"));

/** @param {Element} block */
export const isUnanswered = (block) =>
  block.matches(".prediction[data-open], details.check:not([open])");

/** @type {(blocks: Element[], isAnswered: boolean) => void} */
export function setAnswered(blocks, isAnswered) {
  for (const block of blocks.filter(isQuestion)) {
    if (isUnanswered(block) !== isAnswered) continue;
    if (block instanceof HTMLDetailsElement) block.open = isAnswered;
    else block.dispatchEvent(new Event(isAnswered ? "reveal" : "ask"));
  }
}
