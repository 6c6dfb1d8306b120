"""Rules that make a glossary fit for machine translation."""
