"""Pixels to Scene, Scene to Chart, and the check of one against the other."""
