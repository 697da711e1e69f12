select {{ sql_text(given_settings()) }} as given_settings
