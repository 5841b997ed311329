/** A kind of model has the same color in every chapter. */
export const MODEL_COLORS = {
  constant: "var(--baseline)",
  linear: "var(--green)",
  boosting: "var(--sky)",
  mlp: "var(--pink)",
};
