import re
from datetime import timedelta

from pydantic import SecretStr
from sqlalchemy import select, text

from lti.keys import KeyRing
from lti.tables import ToolKey
from runtime import heartbeats
from runtime.database import now, transaction
from tests.commands.operating import run

OTHER_SECRET = "another secret, also of 32 letters"


def faulty(said):
    return re.findall(r"FAULT (\w+)", said)


def test_a_sound_install_passes_and_each_fault_is_named(live, tmp_path):
    site = live.site()
    live.services.lms.keys.current()
    live.until(lambda: heartbeats.living(live.session))
    status, said = run(live.settings, "doctor")
    assert (status, faulty(said), "ok LMS 1" in said) == (0, [], True)

    site.faults.add("jwks", "error", times=5)
    live.add(heartbeats.Heartbeat(worker="fast:1", seen_at=now() + timedelta(hours=1), failing_jobs=2))
    status, said = run(
        live.settings,
        "doctor",
        secret_key=OTHER_SECRET,
        models_dir=tmp_path,
        public_url=live.lms.url.rstrip("/"),
    )
    assert (status, faulty(said)) == (1, ["Models", "Keys", "Public", "Clock", "Workers", "LMS"])
    assert f"markalign models --language en --into {tmp_path}".replace(" ", "") in said.replace(" ", "")
    assert "markalign keys reseal" in said


def test_the_doctor_makes_no_database_and_no_key(settings, database, tmp_path):
    status, said = run(settings, "doctor", data_dir=tmp_path / "none", database_url=None, models_dir=tmp_path)
    assert (status, faulty(said)[0], (tmp_path / "none").exists()) == (1, "Database", False)
    assert faulty(run(settings, "doctor", models_dir=tmp_path)[1]) == [
        "Models",
        "Keys",
        "Public",
        "Workers",
        "LMSs",
    ]
    with database.reading() as session:
        assert session.scalars(select(ToolKey)).all() == []


def test_a_later_versions_database_is_left_alone(settings, database, tmp_path):
    with database.reading() as session, transaction(session):
        session.execute(text("UPDATE alembic_version SET version_num = 'later'"))
    for command in ("doctor", "migrate"):
        status, said = run(settings, command, models_dir=tmp_path)
        assert (status, "a later version" in said) == (1, True)


def test_the_secret_key_can_be_changed_without_changing_the_signing_key(settings, database):
    ring, old = KeyRing(database, settings), settings.secret_key.get_secret_value()
    pem = ring.private_pem(ring.current())
    assert "keys reseal" in run(settings, "worker", secret_key=OTHER_SECRET)[1]
    assert run(settings, "keys", "reseal", typed="wrong\n", secret_key=OTHER_SECRET)[0] == 1
    assert run(settings, "keys", "reseal", typed=f"{old}\n", secret_key=OTHER_SECRET)[0] == 0
    ring = KeyRing(database, settings.model_copy(update={"secret_key": SecretStr(OTHER_SECRET)}))
    assert ring.private_pem(ring.current()) == pem


def test_a_mistyped_secret_does_not_rotate_to_a_key_that_the_servers_cannot_read(settings, database):
    ring = KeyRing(database, settings)
    first = ring.current().kid
    assert run(settings, "keys", "rotate", typed="\n", secret_key=OTHER_SECRET)[0] == 1
    assert ring.current().kid == first
    assert run(settings, "keys", "rotate")[0] == 0
    second = ring.current().kid
    assert run(settings, "keys", "rotate", typed="y\n", secret_key=OTHER_SECRET)[0] == 0
    assert len({first, second, ring.current().kid}) == 3


def test_a_database_address_that_cannot_be_read_is_named_without_its_password(settings):
    status, said = run(settings, "doctor", database_url="postgresql://marks:pa/ss@db:port/marks")
    assert (status, "MARKALIGN_DATABASE_URL" in said, "pa/ss" in said) == (1, True, False)
