"""Recipes, and the loop that trains them. `settings` and `presets` import no torch, so a config is checked at once."""
