"""Chapter 4: vanishing and exploding gradients, and where training starts."""
