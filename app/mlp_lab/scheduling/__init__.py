"""Sharing one machine among many users: the cache, the queue, the processes and the budgets."""
