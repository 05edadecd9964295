"""The rules, a file for each topic. They know nothing of actions, features or rewards."""
