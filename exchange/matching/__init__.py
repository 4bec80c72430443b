"""Which known question or student each of a file's is."""
