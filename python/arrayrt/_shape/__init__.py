"""Functions that make, rearrange and pick."""
