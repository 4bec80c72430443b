"""`markalign doctor`: what is wrong with an install, and how to mend it."""

import click

from commands.helpers.doctor_checks import InstallChecks
from commands.helpers.startup import load_settings


@click.command()
def doctor() -> None:
    """Check the install, and say how to mend it. Changes nothing, and exits with 1 on a fault."""
    faulty = False
    for name, faults in InstallChecks(load_settings()).run():
        verdict = click.style("FAULT", fg="red") if faults else click.style("ok   ", fg="green")
        click.echo(f"{verdict} {name}")
        for fault in faults:
            click.echo(click.wrap_text(fault, 100, " " * 6, " " * 6))
        faulty = faulty or bool(faults)
    if faulty:
        raise SystemExit(1)
