"""Compiling a mission, and playing batches of its games."""
