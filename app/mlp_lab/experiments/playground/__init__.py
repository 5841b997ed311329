"""The playground: a small network that trains while the reader watches."""
