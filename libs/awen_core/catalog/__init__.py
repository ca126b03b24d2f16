"""The game's content as validated data: the book's, and what a campaign adds to it."""
