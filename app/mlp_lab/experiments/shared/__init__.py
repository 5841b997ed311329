"""Fields, data and pieces of results that experiments of several topics use."""
