/** Each activation keeps its color and dashes, whichever others are shown. */
export const ACTIVATION_STYLES = /** @type {Record<string, string[]>} */ ({
  sigmoid: ["var(--sky)", "none"],
  tanh: ["var(--green)", "none"],
  relu: ["var(--pink)", "none"],
  leaky_relu: ["var(--pink)", "7 4"],
  elu: ["var(--alarm)", "none"],
  gelu: ["var(--alarm)", "7 4"],
  silu: ["var(--green)", "7 4"],
  identity: ["var(--baseline)", "none"],
});
