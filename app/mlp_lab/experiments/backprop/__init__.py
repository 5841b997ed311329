"""Chapter 3: the chain rule, run backward."""
