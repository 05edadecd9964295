"""All that a mission's author imports."""
