"""Lessons: reading them, checking them, and judging and marking their exercises."""
