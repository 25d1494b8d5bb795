"""Invented English text whose labels are known by construction (model-labelled frames)."""

from .passages import generate

__all__ = ["generate"]
