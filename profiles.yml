atwork:
  target: local
  outputs:
    local:
      type: duckdb
      path: study.duckdb
      threads: 1
      config_options:
        autoinstall_known_extensions: false
      plugins:
        - module: atwork.dbt_plugin
