"""Where each word of a report came from."""
