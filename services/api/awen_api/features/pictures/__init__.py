"""Sheets, maps and charts, drawn from views alone."""
