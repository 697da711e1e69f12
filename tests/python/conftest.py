from pathlib import Path

import pytest
from hypothesis import settings
from studies import build, make_study, run

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data beside the checkout, which most machines lack."""
    folder = Path(__file__).resolve().parents[3] / "shared"
    if not folder.is_dir():
        pytest.skip("the public data in ../shared is absent")
    return folder


@pytest.fixture(scope="session")
def stand_ins(tmp_path_factory):
    from stand_ins import save_stand_ins

    return save_stand_ins(tmp_path_factory.mktemp("models"))


@pytest.fixture(scope="session")
def worked(tmp_path_factory):
    """The hand-checkable study, built by plain dbt with the real models. Copy it to change it."""
    folder = make_study(tmp_path_factory.mktemp("worked") / "José's study")
    done = run("dbt", "build", cwd=folder)
    assert done.returncode == 0, done.stdout[-6000:]
    return folder


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The synthetic example, built cold with the real models. Copy it to change it."""
    folder = make_study(tmp_path_factory.mktemp("example") / "study", base="example")
    build(folder)
    return folder
