"""Semantic similarity between a subtask's passages and the report (Sections 3.6-3.8)."""

SIZES = (20, 50, 100)  # words in a chunk
