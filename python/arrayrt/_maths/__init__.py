"""Functions that reduce, sort, count and multiply."""
