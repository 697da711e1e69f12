"""The ledger notices any change that is made to a table behind its back."""

import duckdb
import pytest

from atwork.build.ledger import CREATE, Entry, Ledger

TABLE = """
create table kept as from (values
    (1, 'a', '', 0.1::double, 0::hugeint, []::integer[], true),
    (2, 'b', 'c', 0.2, 0, [1], false)
) as kept (n, first, "the second", share, total, parts, flag)
"""


@pytest.mark.parametrize(
    "change",
    [
        "update kept set n = 3 - n",
        'update kept set first = "the second", "the second" = first',
        'update kept set "the second" = null where n = 1',
        "update kept set share = nextafter(share, 1)",
        "update kept set total = -1",
        "update kept set parts = null where n = 1",
        "update kept set flag = not flag",
        "insert into kept from kept union all from kept",
        "alter table kept rename n to m",
        "drop table kept",
        "create schema relabelled; create table relabelled.kept as from kept",
    ],
)
def test_a_change_by_hand_is_noticed_and_a_new_order_is_not(change):
    database = duckdb.connect()
    database.execute(f"{CREATE}; {TABLE}")
    Ledger(database, None).record("kept", Entry({}, {}, "main.kept"))
    database.execute("create or replace table kept as from kept order by n desc")
    assert Ledger(database, None).lost == set()
    database.execute(change)
    assert Ledger(database, None).lost == {"kept"}
