"""What every experiment must be: a request with a cost, a run, and a result."""
