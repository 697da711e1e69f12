{{ config(post_hook='{{ withdraw_stale_stamp() }}') }}

{% set study_dir = sql_text(seed_node('participants').root_path if execute else '') %}

select
    {{ study_dir }} as study_dir,
    {{ sql_text(given_settings()) }} as given_settings,
    atwork_input_fingerprint({{ study_dir }}) as input_fingerprint
