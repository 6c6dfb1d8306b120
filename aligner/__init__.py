"""Text in, scored terms and term pairs out. Knows nothing of Django or of file formats."""
