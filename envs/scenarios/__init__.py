"""Reading and checking scenario files, and changes to them."""
