"""Validate a request, step its run, and write its script.

Nothing here uses a web framework, a thread or a process, so it runs wherever Python does.
"""
