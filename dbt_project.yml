# Builds the synthetic example in seeds/. `atwork new` makes a project like this for a study.
name: atwork
profile: atwork

model-paths: [models, python_models, tests/unit]
test-paths: [tests/data]

flags:
  send_anonymous_usage_stats: false
  indirect_selection: buildable

models:
  +materialized: table
  +persist_docs: {relation: true, columns: true}

# Settings go under `vars:`; docs/settings.md lists them.
