"""Expectations of each cohort, and their pages."""
