"""The commands that make a report again, built from what its sources store."""
