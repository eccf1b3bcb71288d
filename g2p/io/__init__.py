"""Bytes, tables, YAML and tensors on disk. Nothing here knows of phonology."""
