"""A database that has gone is never replaced by an empty one unasked."""

import pwd

import pytest
from sqlalchemy import select, text

from coursework.tables import Answer
from runtime.database import transaction
from tests.commands.operating import run
from tests.views.student.steps import Tab, enter
from tests.world import HALF


@pytest.fixture
def folder(settings):
    if settings.database_url:
        pytest.skip("PostgreSQL has no data folder")
    return settings.data_dir


@pytest.mark.parametrize("command", ["serve", "worker", "lms list", "keys list", "privacy courses"])
@pytest.mark.parametrize("made_again", [False, True], ids=["moved", "moved, and made again by systemd"])
def test_nothing_starts_once_the_data_folder_has_moved(settings, folder, command, made_again):
    assert run(settings, "migrate")[0] == 0
    folder.rename(folder.with_name("moved"))
    if made_again:
        folder.mkdir()
    status, said = run(settings, *command.split())
    assert (status, f"was at {folder} has gone" in said) == (1, True)
    assert (folder.exists(), list(folder.glob("*"))) == (made_again, [])


def test_nothing_starts_on_a_database_that_has_been_emptied(world, settings):
    assert run(settings, "migrate")[0] == 0
    with transaction(world.session):
        world.session.execute(text("DROP TABLE alembic_version"))
    assert "has gone" in run(settings, "serve")[1]


def test_a_first_start_and_migrate_each_make_one(settings, folder):
    assert run(settings, "privacy", "courses", data_dir=folder / "new")[0] == 0
    (folder / "new").rename(folder / "old")
    for command in (["migrate"], ["privacy", "courses"]):
        assert run(settings, *command, data_dir=folder / "new")[0] == 0


def test_it_starts_as_a_user_who_has_no_home(settings, monkeypatch):
    for name in ("XDG_STATE_HOME", "HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    assert [run(settings, "privacy", "courses")[0] for _ in range(2)] == [0, 0]


def test_it_starts_where_it_can_keep_no_note(settings, tmp_path, monkeypatch):
    (tmp_path / "not a folder").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "not a folder"))
    assert [run(settings, "privacy", "courses")[0] for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("made_again", [False, True], ids=["moved", "moved, and made again"])
def test_a_running_server_is_unavailable_until_the_folder_is_back(world, folder, made_again):
    tab, probe = Tab(enter(world)[2]), world.app.test_client()
    moved = folder.rename(folder.with_name("moved"))
    if made_again:
        folder.mkdir()
    refused = tab.hand_in(HALF)
    assert (refused.status_code, probe.get("/ready").status_code) == (503, 503)
    assert "nothing was saved" in refused.text
    assert list(folder.glob("*")) == []
    moved.replace(folder)
    assert (tab.hand_in(HALF).status_code, probe.get("/ready").status_code) == (200, 200)
    assert world.session.scalars(select(Answer.text)).all() == [HALF]
