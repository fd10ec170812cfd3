"""What PDF and SVG have in common: paths, clips, pieces of text and bitmap tiles become a Scene."""
