"""One reader per chat format, and the import that turns conversations into utterances."""
