"""The `markalign` command and the web application: wiring only."""

import click

from commands import Commands


@click.group(cls=Commands)
@click.version_option(package_name="markalign")
def main() -> None:
    """Mark short answers against a teacher's scheme."""
