"""Candidates, variants, termhood and IDF."""
