"""A teacher's Markdown and maths, as safe HTML."""

import re
from functools import lru_cache
from typing import Any

import nh3
from latex2mathml.converter import convert as latex_to_mathml
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

MATHML = {"math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle", "mover"}
MATHML |= {"munder", "munderover", "msub", "msup", "msubsup", "mtable", "mtr", "mtd"}
CODE = re.compile(r"(?<!`)(`+)([^`]+)\1")


def _mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        return latex_to_mathml(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # Its errors share no base class, and a typo must not take the page down.
        return str(Markup("<code>{}</code>").format(latex))


MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
MARKDOWN.disable(["image", "heading", "lheading"])
MARKDOWN.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False, renderer=_mathml)


@lru_cache(maxsize=2048)
def formatted(source: str) -> Markup:
    """A prompt's Markdown, code and $maths$, as safe HTML."""
    attributes = {"a": {"href"}, "ol": {"start"}, "math": {"display"}, "mi": {"mathvariant"}}
    html = nh3.clean(
        MARKDOWN.render(source),
        tags=nh3.ALLOWED_TAGS | MATHML,
        attributes=attributes,
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )
    return Markup(html)


def with_code(text: str) -> Markup:
    """A point, or a prompt's first words. Only `code` is markup: a star or a dollar is part of the answer."""
    return Markup(CODE.sub(r"<code>\2</code>", str(escape(text))))
