"""Keep the page's suggestions up with the coding, in the background."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from atwork.coding.embeddings import embed_material
from atwork.coding.material import Cells, Material, Place, Utterance
from atwork.coding.passes import read_passes
from atwork.coding.run import SETTINGS, advised_by_chat, chat_rows
from atwork.coding.suggester import Suggester, Suggestion
from atwork.cores import leave_a_core_free
from atwork.errors import AtworkError
from atwork.language.session import Session
from atwork.study.folders import SUGGESTIONS, file_digest
from atwork.study.settings import study_settings
from atwork.workbench.transcripts import Transcripts

LEAST_REST_SECONDS = 1.0
REST_PER_SECOND = 2  # of fitting, which leaves a laptop's cores mostly free


class Learner:
    def __init__(self, folder: Path, transcripts: Callable[[], Transcripts]) -> None:
        self._folder, self._transcripts = folder, transcripts
        self.notice: str | None = "Preparing suggestions. The first time takes a few minutes."
        self._learnt: tuple[Transcripts, list[bytes]] | None = None
        self._advice: list[Cells] = []
        self._suggester: Suggester | None = None
        # By text too, since an import may give a place to another utterance.
        self._suggestions: dict[tuple[Place, str], dict[bool, list[Suggestion]]] = {}

    def start(self) -> None:
        leave_a_core_free.set()
        threading.Thread(target=self._keep_up, daemon=True).start()

    def suggestions(self, said: Utterance) -> list[Suggestion]:
        by_pass = self._suggestions.get((said.place, said.text), {})
        found = [one for shortlist in by_pass.values() for one in shortlist]
        return sorted(found, key=lambda one: (not one.chosen, -one.probability))

    def _keep_up(self) -> None:
        while True:
            started = time.monotonic()
            try:
                self.learn()
            except (AtworkError, OSError) as error:
                self._learnt, self.notice = None, f"No new suggestions: {error}"
            time.sleep(LEAST_REST_SECONDS + REST_PER_SECOND * min(time.monotonic() - started, 10))

    def learn(self) -> None:
        now = self._transcripts(), [*map(file_digest, self._folder.glob(SUGGESTIONS))]
        if now == self._learnt:
            return
        if not self._learnt or now[1] != self._learnt[1]:
            self._advice = chat_rows(self._folder)
        self._learnt, material = now, now[0].texts.material
        settings = study_settings(self._folder, *SETTINGS)
        for coded in read_passes(self._folder, material, settings["coder_rule"]):
            if not self._suggester or self._suggester.material is not material:
                self._suggester = Suggester(material, embed_material(material, Session(settings)))
            learnt = self._suggester.suggest(coded)
            self._keep(material, learnt, advised_by_chat(self._advice, material, coded))
        self.notice = None

    def _keep(self, material: Material, *sources: Iterable[Suggestion]) -> None:
        """The last source leads. An utterance keeps its own when its first code makes it read."""
        kinds = {code.code: code.is_subtask for code in material.codes}
        fresh: dict[tuple[Place, bool], list[Suggestion]] = {}
        for source in sources:
            shortlists = defaultdict(list)
            for one in source:
                shortlists[one.place, kinds[one.code]].append(one)
            fresh |= shortlists
        for (place, kind), shortlist in fresh.items():
            said = place, material.utterances[material.index[place]].text
            self._suggestions[said] = self._suggestions.get(said, {}) | {kind: shortlist}
