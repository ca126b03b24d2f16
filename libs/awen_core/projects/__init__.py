"""Running totals of successes: projects and rune duels (sections 3, 6 and 7)."""
