"""Signals that two terms translate each other, one module each."""
