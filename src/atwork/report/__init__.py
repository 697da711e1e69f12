"""`atwork report`: a built study as one page, with its tables, figures and graphs as files."""
