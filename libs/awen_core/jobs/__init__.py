"""Work too long to wait for, as pure functions of a JSON spec."""
