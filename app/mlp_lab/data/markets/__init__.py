"""Returns of many assets over many dates: real, made up, or read from a table."""
