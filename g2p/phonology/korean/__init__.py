"""Hangul, the standard pronunciation rules, and the notations."""
