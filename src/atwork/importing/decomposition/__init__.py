"""Readers for an outline and a Lucidchart diagram, and the import of either."""
