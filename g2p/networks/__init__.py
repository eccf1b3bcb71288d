"""The transformer. Nothing here knows of Korean, files or training."""
