"""A campaign or one character as a JSON document, out and in again."""

FORMAT = "awen"
VERSION = 1
