"""Chapter 1: what a network computes, from one unit to a fitted model."""
