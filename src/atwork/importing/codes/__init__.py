"""Readers for coded projects and quotation sheets, and the import that places their codings."""
