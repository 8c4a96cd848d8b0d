"""What every function needs: devices, types, and arguments as NumPy takes them."""
