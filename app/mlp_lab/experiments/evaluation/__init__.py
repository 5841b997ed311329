"""The parts of `table-evaluation`. Only `options` and `results` may be imported at start-up."""
