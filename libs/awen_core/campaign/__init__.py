"""What any game's campaign has: viewers, commands, regions, factions and ties."""
