"""Build and set-up steps."""
