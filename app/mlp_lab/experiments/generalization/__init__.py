"""Chapter 6: fitting the training set is not the same as learning."""
