"""Who may keep a study's data: withdrawing a participant."""
