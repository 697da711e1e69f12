"""The local pages on which people code transcripts and grade reports."""
