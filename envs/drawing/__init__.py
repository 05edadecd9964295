"""Scenes as pixels, SVG and text."""
