"""Who may keep a study's data: exporting its codes, and withdrawing a participant."""
