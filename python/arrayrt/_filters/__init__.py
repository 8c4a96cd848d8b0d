"""What signal and ndimage are made of."""
