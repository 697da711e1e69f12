"""Remove a participant from a study: from the seeds, and from all that was made of them."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from atwork.errors import AtworkError
from atwork.importing.draft import SET_ASIDE, Draft
from atwork.importing.table import Cells, SeedTable
from atwork.quality import data_docs
from atwork.sharing.quotations import OwnWording, text_of
from atwork.study import folders, report_folder
from atwork.study.cache import Cache
from atwork.study.cells import fold
from atwork.study.project import ProjectFile, located

TEXT_COLUMNS = ("text", "attached", "quote", "comment", "excluded")
# Words in a row that make a quotation. A codebook's are short; in any file, few arise by chance.
IN_CODEBOOK, IN_FILE = 5, 8
MADE_BY_A_BUILD = (
    f"{folders.DATABASE}*",
    ".atwork-compacting*",
    "logs/dbt.log*",
    "target",
    *(f"{data_docs.FOLDER}/{part}" for part in (data_docs.INDEX, *data_docs.PARTS)),
    f"{report_folder.NAME}/{report_folder.STAGING}",
)
NOT_SEARCHED = (".git", ".venv", "vendor", "*.safetensors", "*.bin", "*.onnx")


class Withdrawal:
    """Planned in memory under the study's lock; nothing changes until `carry_out`."""

    def __init__(self, draft: Draft, name: str) -> None:
        self.draft, self.folder = draft, draft.folder
        self.who = draft.roster.find(name) or name
        self.caches = [Cache(path, self.who) for path in self._cache_folders()]
        paths = [*folders.seed_files(self.folder), *(self.folder / SET_ASIDE).glob("*.csv")]
        tables = [
            draft.table(path.stem, path.parent.relative_to(self.folder).as_posix())
            for path in paths
        ]
        own = [row for table in tables for row in self._take_rows(table)]
        if not own and not any(cache.knows_participant() for cache in self.caches):
            raise AtworkError(f"The study has no participant '{name}'. Check the id.")
        others = _texts([row for table in tables for row in table.rows])
        codes = set(draft.table("codebook").by("code"))
        self._redact_codebook(own, OwnWording(_texts(own), others, IN_CODEBOOK))
        tables.append(self._prune_suggestions(codes))
        self.changes = {table.path: table.tally() for table in tables}
        self.made = [path for pattern in MADE_BY_A_BUILD for path in self.folder.glob(pattern)]
        self.made += report_folder.unedited_files(self.folder / report_folder.NAME)
        self.raw: list[Path] = []
        self.left: list[Path] = []
        self._search(OwnWording(_texts(own), others, IN_FILE), tables)

    def describe(self) -> Iterator[str]:
        for path, tally in self.changes.items():
            if counts := [f"{count:,} {what}" for what, count in tally.items() if count]:
                yield f"rows of {self.name_of(path)}: {', '.join(counts)}"
        for path in self.raw:
            yield f"{self.name_of(path)}, which is named for them and holds their words"
        for cache in self.caches:
            yield f"their scores and embeddings, and all regressions, in {self.name_of(cache.path)}"
        if parts := sorted({path.relative_to(self.folder).parts[0] for path in self.made}):
            yield f"what builds and reports wrote: {', '.join(parts)}"

    def carry_out(self) -> None:
        """The seeds go last, and together, so that after a fault it can simply be run again."""
        for cache in self.caches:
            cache.forget_participant()
        for path in (*self.made, *self.raw):
            if path.is_dir():
                shutil.rmtree(path.resolve())
            else:
                path.resolve().unlink(missing_ok=True)
        self.draft.save()

    def name_of(self, path: Path) -> str:
        is_inside = path.is_relative_to(self.folder)
        return (path.relative_to(self.folder) if is_inside else path).as_posix()

    def _cache_folders(self) -> list[Path]:
        """The one that is set, the default, and the one that the last build was given."""
        named = [ProjectFile(self.folder).vars.get("cache_dir"), None]
        if (self.folder / folders.DATABASE).exists():
            import duckdb

            with folders.connect(self.folder, read_only=False) as database, suppress(duckdb.Error):
                named += database.execute("select cache_dir from stg_settings").fetchall()[0]
        paths = {Path(located({"cache_dir": name}, self.folder)["cache_dir"]) for name in named}
        return sorted(path for path in paths if Cache(path).path.exists())

    def _take_rows(self, table: SeedTable) -> list[Cells]:
        """A row with their id in another letter case is theirs, unless that is someone's id."""
        people = self.draft.table("participants").by("participant_id").keys() - {self.who}
        spellings = {
            name
            for name in table.by("participant_id").keys() - people
            if fold(name) == fold(self.who)
        }
        own = [row for row in table.rows if row.get("participant_id") in spellings]
        table.swap(own, [], [])
        return own

    def _redact_codebook(self, own: list[Cells], wording: OwnWording) -> None:
        """Codes are named and described with participants' words, and others may share them."""
        codebook, codes = self.draft.table("codebook"), self.draft.table("codes").by("code")
        settled = self.draft.table("settlements").by("code")
        said = [(row.get("code"), fold(row.get("quote") or "")) for row in own]
        for row in list(codebook.rows):
            code = row["code"] or ""
            is_quoted = wording.is_in(code) or any(
                coded == code and " " in code and fold(code) in quote for coded, quote in said
            )
            if is_quoted and not codes[code]:
                codebook.swap([row], [], [])
                self.draft.table("settlements").swap(settled[code], [], [])
                continue
            for column, cell in row.items():
                row[column] = cell and wording.redacted(cell, "[withdrawn]")
            while row["code"] != code and len(codebook.by("code")[row["code"] or ""]) > 1:
                row["code"] = f"{row['code']}+"
            for coding in (*codes[code], *settled[code]):
                coding["code"] = row["code"]

    def _prune_suggestions(self, former_codes: set[str]) -> SeedTable:
        """Theirs go, and everyone's for a code that was made of their words."""
        table = self.draft.table(Path(folders.SUGGESTIONS).stem)
        self._take_rows(table)
        gone = former_codes - self.draft.table("codebook").by("code").keys()
        table.swap([row for row in table.rows if row.get("code") in gone], [], [])
        return table

    def _search(self, wording: OwnWording, tables: list[SeedTable]) -> None:
        """Files that atwork did not write are deleted only if they are plainly this person's."""
        self.left += [
            table.path
            for table in tables
            if any(wording.is_in(cell) for row in table.rows for cell in row.values() if cell)
        ]
        dealt_with = {*self.made, *self.changes, *(cache.path for cache in self.caches)}
        for path in _walk(self.folder, dealt_with):
            if wording.is_in(text_of(path)):
                (self.raw if self._is_named_for_them(path) else self.left).append(path)

    def _is_named_for_them(self, path: Path) -> bool:
        for name in path.relative_to(self.folder).parts:
            with suppress(AtworkError):
                if self.draft.roster.of_file(name) == self.who:
                    return True
        return False


def _texts(rows: list[Cells]) -> list[str]:
    return [text for row in rows for column in TEXT_COLUMNS if (text := row.get(column))]


def _walk(folder: Path, skipped: set[Path]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path in skipped or path.is_symlink() or any(map(path.match, NOT_SEARCHED)):
            continue
        if path.is_dir():
            yield from _walk(path, skipped)
        elif path.is_file():
            yield path
