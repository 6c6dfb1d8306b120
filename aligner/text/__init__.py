"""Tokens, normal forms, lemmas, tags, citation forms and term matching."""
