from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from pydantic import SecretStr

from lti.keys import KeyRing
from runtime.encryption import Cipher, DecryptionError


def kids(ring):
    return [key["kid"] for key in ring.jwks()["keys"]]


def test_processes_that_start_together_agree_on_one_key(database, settings):
    with ThreadPoolExecutor(4) as pool:
        made = set(pool.map(lambda _: KeyRing(database, settings).current().kid, range(4)))
    assert [*made] == kids(KeyRing(database, settings))


def test_rotation_keeps_the_old_key_published_unless_told_not_to(database, settings):
    ring = KeyRing(database, settings)
    first, second = ring.current().kid, ring.rotate().kid
    assert kids(ring) == [second, first]
    third = ring.rotate(timedelta(0)).kid
    assert kids(ring) == [third]


def test_the_database_alone_gives_no_private_key(database, settings):
    key = KeyRing(database, settings).current()
    assert "PRIVATE" not in key.sealed_private_pem
    other = KeyRing(database, settings.model_copy(update={"secret_key": SecretStr("another " * 5)}))
    with pytest.raises(DecryptionError):
        other.private_pem(key)
    assert "PRIVATE KEY" in other.private_pem(other.rotate())


def test_what_is_sealed_for_one_purpose_is_no_use_for_another(settings):
    with pytest.raises(DecryptionError):
        Cipher(settings.secret_key, "login state").unseal(
            Cipher(settings.secret_key, "tool keys").seal("text")
        )
