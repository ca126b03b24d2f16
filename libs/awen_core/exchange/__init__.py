"""The exchange: two sides call traits, roll and compare (section 6)."""
