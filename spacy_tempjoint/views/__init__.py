"""Results as a page to look at: the text beside its timeline."""

from .page import render_frame, render_page

__all__ = ["render_frame", "render_page"]
