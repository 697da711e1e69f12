"""Read graders' sheets, long or wide, into the grades seed."""
