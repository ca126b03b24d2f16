"""The commands that edit a power play, adopt its factions and reveal it."""
