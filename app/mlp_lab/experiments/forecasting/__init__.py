"""Chapter 9: what counts as evidence that a model forecasts returns."""
