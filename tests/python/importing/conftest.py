import pytest
from importing.builders import Study

from atwork.errors import AtworkError


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)


@pytest.fixture
def refused(study):
    """Run an import that must fail with a certain message, and change nothing."""

    def run(message, *arguments):
        before = study.snapshot()
        with pytest.raises(AtworkError, match=message):
            study.run(*arguments)
        assert study.snapshot() == before

    return run
