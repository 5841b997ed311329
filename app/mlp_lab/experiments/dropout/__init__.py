"""Chapter 5: silencing units at random."""
