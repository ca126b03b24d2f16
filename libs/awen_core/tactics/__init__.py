"""Opponents that play themselves, and rounds that run to their end.

Nothing here changes a campaign behind the log's back. `moves.py` answers a command with the
ordinary commands that a Guide would send next, and each is performed and logged like any other.
"""
