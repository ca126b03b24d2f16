"""Edge, the second game. It shares the campaign package with Awen, and none of Awen's rules."""
