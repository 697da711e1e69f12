"""Names and text for the statements in which DuckDB takes no parameter."""


def sql_text(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def sql_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def sql_relation(relation: str) -> str:
    return ".".join(map(sql_name, relation.split(".", 1)))
