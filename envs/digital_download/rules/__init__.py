"""The rules of Digital Download."""
