"""Tries, in seconds, what a job would otherwise find wrong an hour in."""
