"""Reads questions as a spreadsheet saves them, or as they are pasted from one."""

import csv
import io

from msgspec import Struct

from kibitz_engines import BadOptions

LAYOUT = "A row for each question: the question, the right answer, and then one to five wrong ones."
SAMPLE = """Question,Right,Wrong,Wrong
What is 7 × 8?,56,54,64
Which planet is the largest?,Jupiter,Saturn,Earth
How many sides has a hexagon?,6,5,8
"""


class Question(Struct):
    text: str
    right: str
    choices: list[str]


def read_questions(text: str) -> list[Question]:
    # Cells are parted by the spreadsheet's language, or by tabs when pasted. The right mark splits the most rows.
    rows = max((_rows(text, mark) for mark in "\t;,"), key=lambda rows: sum(len(row) > 2 for row in rows.values()))
    is_heading = [cell.casefold() in ("question", "questions") for cell in next(iter(rows.values()), [""])]
    if is_heading[0]:
        del rows[min(rows)]
    elif any(is_heading):
        raise BadOptions(f"The questions must be in the first column. {LAYOUT}")
    if not rows:
        raise BadOptions(f"There are no questions. {LAYOUT}")
    return [_question(number, *row) for number, row in rows.items()]


def _rows(text: str, mark: str) -> dict[int, list[str]]:
    table = csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""), delimiter=mark)
    return {number: [cell.strip() for cell in row] for number, row in enumerate(table, 1) if "".join(row).strip()}


def _question(number: int, text: str, *answers: str) -> Question:
    choices = list(dict.fromkeys(filter(None, answers)))
    for is_wrong, why in [
        (not text, "Its first cell is empty."),
        (not answers or not answers[0], "It has no right answer."),
        (len(choices) < 2, "It has no wrong answer."),
        (len(choices) > 6, "It has more than five wrong answers."),
    ]:
        if is_wrong:
            raise BadOptions(f"Row {number} is not a question. {why}")
    return Question(text, answers[0], choices)
