"""The power play sheet: how it is stored, read, checked and kept secret."""
