"""The closed questions, put to a language model one note at a time."""

import json
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from tieout.core.evidence import Evidence
from tieout.core.forms import FilledForm, Form
from tieout.core.questions import RECEIPT, Question, Reading
from tieout.readers.figures import find_figures
from tieout.readers.llm.answers import answers_in, every_answer, grounds_in
from tieout.readers.llm.calls import Json
from tieout.readers.llm.client import Client
from tieout.readers.llm.forms import fill_form
from tieout.readers.llm.privacy import mask_outgoing
from tieout.readers.llm.prompts import PROMPT_DIGEST, TEMPLATES
from tieout.readers.roles import with_roles


class LlmReader:
    """Reads notes with an LLM.

    A question with no usable reply is unsure of every answer, with a confidence of 0.
    """

    name = "llm"

    def __init__(self, client: Client) -> None:
        self.client = client
        self.calls = client.calls
        self.warnings = client.warnings
        self.version = f"{client.settings.provider}/{client.settings.model}/{PROMPT_DIGEST}"

    def read(self, questions: Sequence[Question]) -> list[Reading]:
        # Figures are sought in the text as sent, so a masked number or an id is never one.
        shown = [replace(q, note=mask_outgoing(with_roles(q))) for q in questions]
        prompts = [(question.kind, _user_text(question)) for question in shown]
        distinct = list(dict.fromkeys(prompts))
        with ThreadPoolExecutor(self.client.settings.workers) as pool:
            replies = dict(zip(distinct, pool.map(self._ask, distinct), strict=True))
        return [
            self._reading(question, as_shown, replies[prompt])
            for question, as_shown, prompt in zip(questions, shown, prompts, strict=True)
        ]

    def fill(
        self, source: str, lines: Sequence[Evidence], forms: Mapping[str, Form]
    ) -> tuple[str, FilledForm] | None:
        """Send a whole document. Gives the name of the form that fits it, and that form filled."""
        return fill_form(self.client, source, lines, forms)

    def _ask(self, prompt: tuple[str, str]) -> Json | None:
        kind, user = prompt
        return self.client.ask(TEMPLATES[kind].system, user, TEMPLATES[kind].schema).data

    def _reading(self, question: Question, as_shown: Question, reply: Json | None) -> Reading:
        if not reply:
            likeliest, *others = every_answer(as_shown)
            return Reading(question, likeliest, self.name, 0.0, tuple(others))
        likeliest, *others = answers_in(reply, as_shown)
        grounds = grounds_in(reply, question)
        return Reading(question, likeliest, self.name, others=tuple(others), grounds=grounds)


def _user_text(question: Question) -> str:
    """The note as JSON, with the receipt's amount only if the note has one to compare with it."""
    facts = {"note": " ".join(question.note.split())}
    has_amount = any(figure.amount for figure in find_figures(question))
    if question.kind == RECEIPT and question.amount is not None and has_amount:
        facts = {"receipt_amount": f"{question.amount:,}", **facts}
    return json.dumps(facts, ensure_ascii=False)
