"""The one table reader under every kind of import.

`formats` gives a file's sheets, `reader` finds the table on each, and `fields` says what its
columns hold.
"""
