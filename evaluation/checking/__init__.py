"""`hullbreach check`: playing a mission at random, to see that it keeps the contract."""
