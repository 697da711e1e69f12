select
    {{ sql_text(given_settings()) }} as given_settings,
    atwork_input_fingerprint() as input_fingerprint
