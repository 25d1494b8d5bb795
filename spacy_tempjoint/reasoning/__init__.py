"""Reasoning about intervals, on integer node ids and without spaCy."""
