"""Making characters, and the world along with them (sections 1 to 5)."""
