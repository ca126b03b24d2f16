"""Keeping clients up to date: what has changed since a revision, and word that something has."""
