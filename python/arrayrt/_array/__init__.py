"""The methods of Array, and NumPy's protocols."""
