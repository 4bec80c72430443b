"""`markalign lms`: connect, list and disconnect learning platforms."""

import json
from datetime import timedelta
from typing import Any

import click
from sqlalchemy import select

from commands.helpers.startup import open_database
from coursework.launching.visits import end_visits_from
from lti import invitations, registrations
from lti.addresses import KEYS_PATH, LAUNCH_PATH, site_of
from lti.platforms import DIALECTS, canvas
from lti.registrations import Connection, RegistrationError
from lti.tables import Registration
from lti.tool_description import canvas_developer_key, login_url

ENDPOINTS = ("issuer", "authorize_url", "token_url", "keys_url")


@click.group()
def lms() -> None:
    """Connect, list and disconnect learning platforms."""


@lms.command()
@click.argument("name")
@click.option(
    "--days",
    type=click.IntRange(1, 90),
    default=invitations.LIFETIME.days,
    show_default=True,
    help="How long the link lasts.",
)
def invite(name: str, days: int) -> None:
    """Print a one-time link with which the administrator of NAME registers the tool."""
    settings, database = open_database()
    click.echo(invitations.invite(database, settings, name, timedelta(days=days)))
    click.echo(
        f"It works once, within {days} days. Send it privately. In Moodle it goes under Manage tools, "
        "and in Canvas under Developer Keys as an LTI Registration.",
        err=True,
    )


@lms.command()
@click.argument("platform", type=click.Choice(list(DIALECTS)))
@click.argument("name")
@click.option("--client-id", required=True, help="As the LMS shows it.")
@click.option("--url", required=True, help="The address at which people use the LMS.")
@click.option("--self-hosted", is_flag=True, help="A Canvas that Instructure does not host.")
@click.option(
    "--environment",
    type=click.Choice(list(canvas.ENVIRONMENTS)),
    default="production",
    show_default=True,
    help="Which copy of a hosted Canvas.",
)
@click.option("--deployment", "deployments", multiple=True, help="Accept only these. Default: any it signs.")
@click.option("--origin", "origins", multiple=True, help="A further address of the same LMS.")
@click.option("--issuer", help="Replaces the preset's issuer.")
@click.option("--authorize-url", help="Replaces the preset's sign-in address.")
@click.option("--token-url", help="Replaces the preset's access token address.")
@click.option("--keys-url", help="Replaces the preset's public keys address.")
@click.option("--token-audience", help="If the LMS wants something other than the token URL.")
def add(platform: str, url: str, self_hosted: bool, environment: str, **given: Any) -> None:
    """Connect an LMS by hand, or change or reconnect one that is known."""
    url = url.rstrip("/")
    fields = DIALECTS[platform].endpoints(url, self_hosted, environment) | {
        name: value for name, value in given.items() if value is not None
    }
    if missing := [f"--{name.replace('_', '-')}" for name in ENDPOINTS if name not in fields]:
        raise click.UsageError(f"This LMS also needs {', '.join(missing)}.")
    fields["origins"] = [*given["origins"], url]
    settings, database = open_database()
    try:
        added = registrations.connect(database, settings, Connection(platform=platform, **fields))
    except RegistrationError as error:
        raise click.ClickException(str(error)) from None
    site = site_of(added.authorize_url) if self_hosted else None
    click.echo(f"Connected {added.name} as number {added.id}. The LMS should have these addresses:")
    click.echo(f"  Login:              {login_url(settings.public_url, site)}")
    click.echo(f"  Tool and redirect:  {settings.public_url}{LAUNCH_PATH}")
    click.echo(f"  Public keys:        {settings.public_url}{KEYS_PATH}")


@lms.command("list")
def list_all() -> None:
    """Show every LMS, connected or not."""
    _, database = open_database()
    with database.reading() as session:
        known = session.scalars(select(Registration).order_by(Registration.id)).all()
    if not known:
        click.echo("No LMS is connected. Start with: markalign lms invite NAME")
    for each in known:
        state = "disconnected" if each.disconnected_at else "connected"
        click.secho(f"{each.id}  {each.name} ({each.platform}, {state})", bold=True)
        click.echo(f"   Issuer:     {each.issuer}")
        click.echo(f"   Client id:  {each.client_id}")
        click.echo(f"   Addresses:  {' '.join(each.origins)}")


@lms.command()
@click.argument("number", type=click.IntRange(1, 2**31 - 1))
@click.confirmation_option(prompt="Its launches and grades will stop. Its courses are kept. Disconnect it?")
def remove(number: int) -> None:
    """Disconnect an LMS. Nothing is deleted: `add` brings its courses back."""
    _, database = open_database()
    try:
        removed = registrations.disconnect(database, number)
    except RegistrationError as error:
        raise click.ClickException(str(error)) from None
    with database.reading() as session:
        end_visits_from(session, number)
    click.echo(f"Disconnected {removed.name}. Its courses are kept, and return if you add it again.")


@lms.command("canvas-config")
@click.option("--site", help="A self-hosted Canvas's host name, to tell it from others with its client id.")
def canvas_config(site: str | None) -> None:
    """Print the JSON to paste into a Canvas LTI key."""
    settings, _ = open_database()
    click.echo(json.dumps(canvas_developer_key(settings.public_url, site), indent=2))
