"""Keeping clients up to date: the changes since a revision, on request or as a stream."""
