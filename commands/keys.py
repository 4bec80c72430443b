"""`markalign keys`: the keys with which the tool signs what it sends to an LMS."""

from datetime import timedelta

import click

from commands.context import open_database
from lti.keys import OVERLAP, KeyRing


@click.group()
def keys() -> None:
    """List and rotate the tool's signing keys."""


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
    key = _key_ring().rotate(timedelta(days=keep_days))
    click.echo(f"Now signing with {key.kid}.")


def _key_ring() -> KeyRing:
    settings, database = open_database()
    return KeyRing(database, settings)
