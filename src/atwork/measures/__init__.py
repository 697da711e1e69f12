"""The measures of the method, as functions of frames and texts."""
