"""A Scene from a picture."""
