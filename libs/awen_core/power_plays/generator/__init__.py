"""The book's four steps, which `search` runs: `groups`, `factions`, `strife` and `appeal`."""
