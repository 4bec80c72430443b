"""`markalign keys`: the keys with which the tool signs what it sends to an LMS."""

from datetime import timedelta

import click
from pydantic import SecretStr

from commands.helpers.startup import key_faults, open_database
from lti.keys import OVERLAP, KeyRing
from runtime.encryption import DecryptionError


@click.group()
def keys() -> None:
    """List and rotate the tool's signing keys, or change its secret key."""


@keys.command("list")
def list_all() -> None:
    """Show the published keys, newest first."""
    for key in _key_ring().published():
        use = (
            f"published until {key.published_until:%Y-%m-%d %H:%M} UTC" if key.published_until else "signing"
        )
        click.echo(f"{key.kid}  made {key.created_at:%Y-%m-%d}  {use}")


@keys.command()
@click.option(
    "--keep-days",
    type=click.IntRange(0, 365),
    default=OVERLAP.days,
    show_default=True,
    help="How long older keys stay published. Use 0 if one has leaked.",
)
def rotate(keep_days: int) -> None:
    """Sign with a new key from now on. Running processes and LMSs pick it up by themselves."""
    settings, database = open_database()
    if key_faults(database, settings):
        click.confirm(
            "MARKALIGN_SECRET_KEY is not the one that sealed the present key. Servers and workers will send "
            "no grades until they are started with this secret. Rotate anyway?",
            abort=True,
        )
    key = KeyRing(database, settings).rotate(timedelta(days=keep_days))
    click.echo(f"Now signing with {key.kid}.")


@keys.command()
@click.option(
    "--old-secret",
    envvar="MARKALIGN_OLD_SECRET_KEY",
    show_envvar=True,
    prompt="The old secret key",
    hide_input=True,
    help="Asked for if it is not given.",
)
def reseal(old_secret: str) -> None:
    """After changing MARKALIGN_SECRET_KEY, encrypt the signing key under the new one."""
    try:
        _key_ring().reseal(SecretStr(old_secret))
    except DecryptionError:
        raise click.ClickException("That secret did not seal the signing key. Nothing was changed.") from None
    click.echo("Resealed. Start every server and worker with the new MARKALIGN_SECRET_KEY.")


def _key_ring() -> KeyRing:
    settings, database = open_database()
    return KeyRing(database, settings)
