import re

import pytest

from commands import SUMMARIES
from docs.generate import FOLDER, pages


@pytest.mark.parametrize("name", ["commands.md", "settings.md"])
def test_a_generated_page_is_up_to_date(name):
    assert (FOLDER / name).read_text(encoding="utf-8") == pages()[FOLDER / name], "run `make docs`"


def test_the_manual_lists_exactly_the_commands_that_exist():
    manual = (FOLDER / "commands.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^## `markalign ([\w-]+)", manual, re.MULTILINE)) == set(SUMMARIES)
