"""Turning blobs into records, in worker processes: a parser may hang or crash."""
