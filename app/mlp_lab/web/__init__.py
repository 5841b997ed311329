"""Routes, pages, errors and limits, and running work off the event loop."""
