"""The two language models: finding them, running them fast, and caching what they say."""
