"""Using a glossary on text: checking translations and annotating sources."""
