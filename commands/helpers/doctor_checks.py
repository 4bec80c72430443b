"""The doctor's checks. Each returns its faults, in words that say how to mend them."""

import shutil
from collections.abc import Iterator
from datetime import timedelta

import click
import requests
from sqlalchemy import func, select

from commands.helpers.language_model_check import described
from commands.helpers.startup import (
    WITHOUT_CLOSE_READING,
    database_exists,
    explaining_database_errors,
    key_faults,
)
from coursework.proposals.stages import last_stage
from coursework.tables import Question
from jobs.backlog import backlog
from jobs.language_model.checks import CheckedModel
from jobs.language_model.client import LanguageModelClient
from jobs.proposals.reader import sample_question
from jobs.services import Services
from lti.addresses import KEYS_PATH
from lti.registrations import connected
from lti.tables import ToolKey
from runtime import heartbeats
from runtime.database import now
from runtime.schema import NewerSchemaError, is_current
from runtime.settings import Settings
from scoring.findings import Stage
from scoring.language_model.request import LanguageModelError
from scoring.models import pretrained
from scoring.scorer import Scorer
from scoring.text.languages import base_language

LOW_DISK_BYTES = 200 * 2**20
MOST_DRIFT = timedelta(seconds=15)
LONG_OVERDUE_SECONDS = 3600
TIMEOUT_SECONDS = 10


class InstallChecks:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def run(self) -> Iterator[tuple[str, list[str]]]:
        yield "Settings", []
        yield "Database", (unusable := self._database())
        if not unusable:
            yield "Migrations", (unusable := self._migrations())
        yield "Models", self._models({"en"} if unusable else self._languages())
        if unusable:
            yield "Keys, address, clock, workers and LMSs", ["Not checked until the database is mended."]
            return
        if self.settings.database_url is None:
            yield "Disk", self._disk()
        yield from self._running()

    def _running(self) -> Iterator[tuple[str, list[str]]]:
        with self.services.session() as session:
            kid = session.scalar(select(ToolKey.kid).order_by(ToolKey.generation.desc()))
            platforms = session.scalars(connected()).all()
        # Asking for the key, here or over HTTP, would make one.
        no_key = [] if kid else ["There is no signing key yet. `markalign serve` makes one as it starts."]
        yield "Keys", no_key or key_faults(self.services.database, self.settings)
        yield "Public address", no_key or self._address(kid)
        yield "Clock", self._clock()
        yield "Workers", self._workers()
        if self.settings.language_model_url:
            yield self._language_model()
        if not platforms:
            yield (
                "LMSs",
                ["None is connected. Run `markalign lms invite NAME`, and open the link in the LMS."],
            )
        for platform in platforms:
            yield f"LMS {platform.id}: {platform.name}", no_key or self.services.lms.check(platform.id)

    def _database(self) -> list[str]:
        if not database_exists(self.settings):
            return [
                f"There is none in {self.settings.data_dir}. Check MARKALIGN_DATA_DIR, or run "
                "`markalign migrate`."
            ]
        try:
            with explaining_database_errors():
                self.services = Services(self.settings)
                click.get_current_context().call_on_close(self.services.close)
                self.services.database.engine.connect().close()
        except click.ClickException as error:
            return [error.message]
        return []

    def _migrations(self) -> list[str]:
        try:
            return [] if is_current(self.services.database) else ["Some are due. Run `markalign migrate`."]
        except NewerSchemaError as error:
            return [str(error)]

    def _disk(self) -> list[str]:
        free = shutil.disk_usage(self.settings.data_dir).free
        if free < LOW_DISK_BYTES:
            return [
                f"{self.settings.data_dir} has {free // 2**20} MB free. Make room before answers are refused."
            ]
        return []

    def _languages(self) -> set[str]:
        with self.services.session() as session:
            columns = (Question.content[name].as_string() for name in ("language", "source_language"))
            used = [language for row in session.execute(select(*columns).distinct()) for language in row]
            return {"en", *(base_language(language or "") for language in used)}

    def _models(self, languages: set[str]) -> list[str]:
        folder, stage = self.settings.models_dir, last_stage(self.settings)
        if absent := [m for m in pretrained.needed(languages, stage) if not pretrained.find(m, folder)]:
            options = "".join(f" --language {language}" for language in sorted(languages))
            cure = f"`markalign models{options}{f' --into {folder}' if folder else ''}`"
            return [f"{model.name} is missing. Run {cure}." for model in absent]
        scorer = Scorer(folder, last_stage=Stage.QUICK)
        try:
            # The large model is only checked: loading it beside a worker's copy could use up the memory.
            for model in pretrained.needed(languages, stage):
                pretrained.locate(model, folder)
            for language in languages:
                scorer.read(sample_question(language), ["It melts."])
        except pretrained.ModelError as error:
            return [str(error)]
        return []

    def _language_model(self) -> tuple[str, list[str]]:
        model = CheckedModel(LanguageModelClient(self.settings))
        with self.services.session() as session:
            standing = model.standing(session)
        name = f"Language model {model.client.name}"
        try:
            model.client.probe()
        except LanguageModelError as error:
            return name, [f"{error} Marking goes on without it."]
        if standing is None:
            return name, [
                "It has no say until a worker has checked it, or you run `markalign language-model`."
            ]
        if not standing.say:
            return name, [
                f"{described(standing)} Connect a better one, or unset MARKALIGN_LANGUAGE_MODEL_URL."
            ]
        return f"{name}, which starts with {standing.say:.0%} of its full say", []

    def _address(self, kid: str | None) -> list[str]:
        url = self.settings.public_url + KEYS_PATH
        try:
            reply = requests.get(url, timeout=TIMEOUT_SECONDS, allow_redirects=False)
        except requests.exceptions.SSLError:
            return [f"The certificate at {url} is not trusted. Have the proxy serve a valid, complete chain."]
        except requests.RequestException:
            return [f"{url} cannot be reached. Check MARKALIGN_PUBLIC_URL, the proxy and `markalign serve`."]
        if reply.status_code != 200 or f'"{kid}"' not in reply.text:
            return [
                f"{url} answered {reply.status_code} without this install's key. Check that the proxy passes "
                "every path to `markalign serve`, with no sign-in in front of it."
            ]
        return []

    def _clock(self) -> list[str]:
        """Against the rest of the install. Each LMS's check compares that LMS's clock."""
        with self.services.session() as session:
            ahead = [each.worker for each in heartbeats.living(session) if each.seen_at > now() + MOST_DRIFT]
            if self.settings.database_url:
                server = session.scalars(select(func.extract("epoch", func.clock_timestamp()))).one()
                if abs(float(server) - now().timestamp()) > MOST_DRIFT.total_seconds():
                    ahead.append("the database server")
        return [
            f"The clocks of this machine and {other} differ. Synchronise both with NTP." for other in ahead
        ]

    def _workers(self) -> list[str]:
        with self.services.session() as session:
            workers = heartbeats.living(session)
        if not workers:
            return [
                "None has been heard from in the last minute. Run `markalign serve` or `markalign worker`."
            ]
        faults = [
            f"{each.worker} has {each.failing_jobs} failing jobs. Its log says why."
            for each in workers
            if each.failing_jobs
        ]
        faults += [
            f"The close reading has stopped on {each.worker}. Its log says why. {WITHOUT_CLOSE_READING}"
            for each in workers
            if Stage.CLOSE in each.stopped_stages
        ]
        if (late := backlog(self.services).overdue_delivery_seconds) > LONG_OVERDUE_SECONDS:
            faults.append(
                f"A grade is {late / 3600:.0f} hours overdue. Mend the LMS's faults, or add a worker."
            )
        return faults
