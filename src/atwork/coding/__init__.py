"""Suggested codes: learnt from what people have coded, for what they have not."""
