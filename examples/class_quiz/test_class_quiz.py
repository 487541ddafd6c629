import pytest
from class_quiz import ClassQuiz
from class_quiz.questions import Question, read_questions

from kibitz_client import Refused
from kibitz_engines import BadOptions
from kibitz_testing import check_game

ASKED = [Question("One, two; and?", "3", ["3", "4"]), Question("Café?", "oui", ["oui", "non", "1,5"])]


def test_it_keeps_the_contract():
    report = check_game(ClassQuiz, rounds=12)
    assert report.endings == {"ended": 12}
    assert report.joins > 0


@pytest.mark.parametrize(
    "saved",
    [
        '"One, two; and?",3,4\nCafé?,oui,non,"1,5"',
        '\ufeffQUESTION,Right,Wrong,\r\n"One, two; and?",3,4,\r\n,,,\r\n\r\nCafé?, oui ,non,"1,5"\r\n',
        '"One, two; and?";3;4;\r\nCafé?;oui;non;1,5\r\n',
        "One, two; and?\t3\t4\t\rCafé?\toui\tnon\t1,5\r",
    ],
)
def test_questions_are_read_as_spreadsheets_save_them(saved):
    assert read_questions(saved) == ASKED


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        ("", "no questions"),
        ("A?,b,c\n\nD?,,e,f", "Row 3"),
        ("A?,b", "Row 1"),
        ("No.,Question,Right\n1,A?,b", "first column"),
    ],
)
def test_a_bad_file_is_refused_with_its_row(saved, words):
    with pytest.raises(BadOptions, match=words):
        read_questions(saved)


async def test_the_host_sets_the_pace_a_latecomer_plays_and_the_export_has_the_scores(kibitz_table):
    async with kibitz_table(ClassQuiz, {"questions": "1 + 1?,2,3\n2 + 2?,4,5"}) as table:
        teacher, early, host = *table.players, table.seats[0]
        with pytest.raises(Refused, match="sets the pace"):
            await early.move({"kind": "next", "step": 0})
        await early.move({"kind": "answer", "step": 0, "choice": "3"})
        await teacher.move({"kind": "next", "step": 1})
        with pytest.raises(Refused, match="moved on"):
            await teacher.move({"kind": "next", "step": 1})
        async with table.client.play(await table.client.join(host.room, host.invite, name="Late")) as late:
            await late.move({"kind": "answer", "step": 2, "choice": "4"})
        for step in (2, 3):
            await teacher.move({"kind": "next", "step": step})
        first, second = await table.client.results(host.room)
    assert (first["name"], first["place"], first["points"]) == ("Late", 1, 2)
    assert 500 < int(first["result"]) <= 1000
    assert (second["seat"], second["place"], second["result"]) == (early.seat, 2, "0")
