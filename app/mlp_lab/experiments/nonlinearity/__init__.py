"""Chapter 2: why there is an activation function between the layers."""
