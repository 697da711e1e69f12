"""Where a list must stand in a second place, as dbt and the docs need, the two agree."""

import json
import re

import yaml
from studies import CHECKOUT

from atwork.study.seeds import LAYOUTS, REQUIRED_SEEDS
from atwork.study.settings import Settings


def read(path):
    return (CHECKOUT / path).read_text("utf-8")


def test_the_docs_give_each_setting_as_the_code_does():
    rows = [
        f"| `{name}` | `{json.dumps(field.default)}` | {field.description} |"
        for name, field in Settings.model_fields.items()
    ]
    assert re.findall(r"^\| `.*", read("docs/settings.md"), re.MULTILINE) == rows


def test_the_docs_give_each_seeds_columns():
    table = dict(
        re.findall(r"^\| `(\w+)`\?? \|.*\| (.*) \|$", read("docs/inputs.md"), re.MULTILINE)
    )
    for name, layout in LAYOUTS.items():
        assert set(re.findall(r"`(\w+)`", table[name])) == set(layout.columns)


def test_dbt_knows_the_same_seeds():
    required = [seed["name"] for seed in yaml.safe_load(read("models/staging/_seeds.yml"))["seeds"]]
    (source,) = yaml.safe_load(read("models/staging/_optional_seeds.yml"))["sources"]
    optional = [table["name"] for table in source["tables"]]
    assert (required, {*required, *optional}) == (list(REQUIRED_SEEDS), set(LAYOUTS))
    assert all(str(names) in read("macros/seeds.sql") for names in (required, optional))
