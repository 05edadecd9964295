"""Recording games, and showing them again."""
