"""Running dbt on a study, and what dbt calls back."""
