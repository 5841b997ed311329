"""Exact facts about a network that need no training."""
