"""How a language inflects, as tables that scripts/fit_inflections.py fits. Nothing here names a language."""
