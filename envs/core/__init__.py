"""What all missions share."""
