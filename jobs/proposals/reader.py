"""Brings answers' findings up to date, one stage at a time, and weighs them."""

import logging
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from jobs.proposals.model_process import ModelProcess
from scoring import records
from scoring.findings import Findings, Stage, from_bytes
from scoring.flags import Flag
from scoring.judges.panel import current
from scoring.language_model.judge import LanguageModelJudge
from scoring.models.pretrained import ModelError, encoder_for
from scoring.reading import Reading
from scoring.scorer import Scorer
from scoring.weighing import weigh

log = logging.getLogger(__name__)

UNREADABLE = "unreadable"
TRIES_ALONE = 3
# Neither verbatim nor hopeless, so that every stage has something to read.
SAMPLE_ANSWERS = ("It melts.", "It slowly becomes liquid water.")


@dataclass(frozen=True)
class Examined:
    findings: Findings
    """With any that are out of date, or whose judge is switched off: these may be of use again."""
    reading: Reading
    awaited_stage: Stage | None = None


class Reader:
    def __init__(
        self, scorer: Scorer | ModelProcess, language_model: LanguageModelJudge | None = None
    ) -> None:
        self.scorer = scorer
        self.language_model = language_model
        self.judges = [*scorer.judges, *([language_model] if language_model else [])]
        self.stages = sorted({judge.stage for judge in self.judges})
        self.stopped: set[Stage] = set()
        self.stopped_in: dict[Stage, str] = {}

    def read(
        self,
        scheme: records.Question,
        texts: Sequence[str],
        stored: Sequence[bytes | None],
        until: Stage = Stage.QUICK,
    ) -> list[Examined]:
        """Runs only the judges that owe a finding. An answer that one fails on holds up no other."""
        examined = [Examined(opened(each), Reading.of_nothing(0, ()), Stage.QUICK) for each in stored]
        for stage in (stage for stage in self.stages if stage <= until):
            places = [at for at, each in enumerate(examined) if each.awaited_stage is stage]
            try:
                found = self._run(
                    stage, scheme, [texts[at] for at in places], [examined[at] for at in places]
                )
            except Exception:
                self.stopped.add(stage)
                self.stopped_in[stage] = scheme.models_language
                raise
            for at, each in zip(places, found, strict=True):
                examined[at] = each
        return examined

    def check(self, stage: Stage) -> None:
        """Load the stage's models, so that nobody waits for them, and note whether it works."""
        try:
            self._read_sample(self.stopped_in.get(stage, "en"), stage)
        except Exception as error:
            # Grades must still be sent, and the other stages must still run.
            self.stopped.add(stage)
            advice = error if isinstance(error, ModelError) else "it will be tried again"
            log.exception("the models of the %s stage could not be loaded: %s", stage.name.lower(), advice)

    def _run(
        self, stage: Stage, scheme: records.Question, texts: Sequence[str], earlier: Sequence[Examined]
    ) -> list[Examined]:
        try:
            return self._examine(stage, scheme, texts, [each.findings for each in earlier])
        except ModelError:
            raise
        except Exception:
            return [self._run_alone(stage, scheme, *pair) for pair in zip(texts, earlier, strict=True)]

    def _run_alone(self, stage: Stage, scheme: records.Question, text: str, earlier: Examined) -> Examined:
        """An answer is blamed only if it fails again and again, by itself, in a stage that just worked."""
        findings = earlier.findings
        for _ in range(TRIES_ALONE):
            # If this fails, the fault is the scorer's, and the answer waits until that is mended.
            self._read_sample(scheme.models_language, stage)
            try:
                return self._examine(stage, scheme, [text], [findings])[0]
            except ModelError:
                raise
            except Exception:
                log.exception("an answer to question %s could not be read", scheme.id)
            # The fault may lie in what was stored, which the first stage can do without.
            findings = {} if stage is Stage.QUICK else findings
        if stage is Stage.QUICK:
            # Like a blank, it earns nothing and teaches nothing.
            return Examined({}, Reading.of_nothing(len(scheme.points), (Flag.BLANK, UNREADABLE)))
        return Examined(earlier.findings, replace(earlier.reading, flags=(UNREADABLE,)))

    def _read_sample(self, language: str, until: Stage) -> None:
        found: list[Findings] = [{} for _ in SAMPLE_ANSWERS]
        for stage in (stage for stage in self.stages if stage <= until):
            found = self._ask_judges(sample_question(language), SAMPLE_ANSWERS, found, stage)
            self._note_success(stage, language)

    def _note_success(self, stage: Stage, language: str) -> None:
        """That the English model works says nothing of the one for other languages."""
        if encoder_for(self.stopped_in.get(stage, language)) is encoder_for(language):
            self.stopped.discard(stage)
            self.stopped_in.pop(stage, None)

    def _examine(
        self, stage: Stage, scheme: records.Question, texts: Sequence[str], earlier: Sequence[Findings]
    ) -> list[Examined]:
        found = list(earlier)
        if owing := [at for at, findings in enumerate(found) if self._is_owed(stage, scheme, findings)]:
            new = self._ask_judges(scheme, [texts[at] for at in owing], [found[at] for at in owing], stage)
            self._note_success(stage, scheme.models_language)
            for at, findings in zip(owing, new, strict=True):
                found[at] = findings
        return [self._weighed(stage, scheme, findings) for findings in found]

    def _ask_judges(
        self, scheme: records.Question, texts: Sequence[str], earlier: Sequence[Findings], stage: Stage
    ) -> list[Findings]:
        """The language model is asked from this process, as it needs none of the local models."""
        if (judge := self.language_model) and stage is judge.stage:
            pairs = zip(texts, earlier, strict=True)
            return [{**found, judge.name: judge.finding_for(scheme, text, found)} for text, found in pairs]
        return self.scorer.examine(scheme, texts, earlier, stage)

    def _weighed(self, done: Stage, scheme: records.Question, findings: Findings) -> Examined:
        reading = weigh(scheme, current(self.judges, scheme, findings))
        later = (stage for stage in self.stages if stage > done and self._is_owed(stage, scheme, findings))
        return Examined(findings, reading, next(later, None))

    def _is_owed(self, stage: Stage, scheme: records.Question, findings: Findings) -> bool:
        """Nobody waits for a slow judge that wants to read nothing."""
        sound = current(self.judges, scheme, findings)
        return any(
            judge.is_owed(scheme, sound) and (stage is Stage.QUICK or judge.wanted(scheme, sound))
            for judge in self.judges
            if judge.stage is stage
        )


def sample_question(language: str) -> records.Question:
    """One that any working scorer can read answers to."""
    return records.Question(
        id="sample",
        prompt="What does warm ice do?",
        max_score=1,
        references=["It turns to water."],
        language=language,
    )


def opened(stored: bytes | None) -> Findings:
    """Findings in a shape that this version does not know are made again."""
    try:
        return from_bytes(stored) if stored else {}
    except (ValueError, zlib.error):
        return {}
