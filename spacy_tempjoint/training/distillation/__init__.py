"""Teaches the default model to answer as the large one does (Hinton et al. 2015)."""
