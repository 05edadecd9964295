"""Every stored format, and how files are written safely. Reading a file never runs code."""
