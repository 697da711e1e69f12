"""Turn researchers' raw files into seeds. Nothing is imported here, so `store` loads fast."""
