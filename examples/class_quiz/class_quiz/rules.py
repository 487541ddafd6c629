from typing import Annotated, Self

from msgspec import Meta

from class_quiz.questions import LAYOUT, SAMPLE, Question, read_questions
from kibitz_engines import Action, Game, IllegalMove, Options, Prep, Seating, Standing, Turn, View

Csv = Annotated[str, Meta(description=LAYOUT, max_length=100_000, extra_json_schema={"contentMediaType": "text/csv"})]


class Paper(Options):
    questions: Csv = SAMPLE
    seconds_each: Annotated[int, Meta(ge=1, le=600, description="The time for each question.")] = 30


class Answer(Action):
    step: int  # So that a late answer, or a second press of Next, never lands on the next question.
    choice: str


class Next(Action):
    step: int


class ClassQuiz(Game[Paper, Answer | Next]):
    name = "class_quiz"
    modes = ("versus",)
    seating = Seating(hosted=True, late_join=True, bot_seconds=3)

    questions: list[Question]
    each_ms: int
    scores: dict[str, int]
    step: int = 0  # Each question has two: it is open, and then its answer is shown.
    answers: dict[str, tuple[str, int]] = {}  # Each seat's choice, and what that is worth if it is right.

    @classmethod
    async def prepare(cls, options: Paper, prep: Prep) -> Paper:
        read_questions(options.questions)  # A bad file is refused before there is a room.
        return options

    @classmethod
    def start(cls, options: Paper, turn: Turn) -> Self:
        questions = read_questions(options.questions)
        for question in questions:
            question.choices = turn.random().shuffled(question.choices)
        turn.deadline = turn.now + options.seconds_each * 1000
        return cls(questions, options.seconds_each * 1000, dict.fromkeys(turn.seats, 0))

    def apply(self, action: Answer | Next, turn: Turn) -> None:
        if isinstance(action, Next) != (turn.seat == turn.host):
            raise IllegalMove("The host sets the pace, and everyone else answers.")
        if action.step != self.step:
            raise IllegalMove("The quiz has moved on.")
        if isinstance(action, Answer):
            if self.step % 2 or turn.seat in self.answers or action.choice not in self.question().choices:
                raise IllegalMove("Pick one of the answers, once, while the question is open.")
            self.answers[turn.seat] = action.choice, 500 + 500 * ((turn.deadline or 0) - turn.now) // self.each_ms
        if isinstance(action, Next) or self.answers.keys() == self.scores.keys():
            self.move_on(turn)

    def on_deadline(self, turn: Turn) -> None:
        self.move_on(turn)

    def move_on(self, turn: Turn) -> None:
        if self.step % 2:
            self.answers, turn.deadline = {}, turn.now + self.each_ms
        else:
            for seat, (choice, worth) in self.answers.items():
                self.scores[seat] += worth if choice == self.question().right else 0
            turn.deadline = None
        self.step += 1

    def on_join(self, turn: Turn) -> None:
        self.scores[turn.seat] = 0

    def on_leave(self, turn: Turn) -> None:
        del self.scores[turn.seat]
        self.answers.pop(turn.seat, None)

    def seat_standing(self, seat: str) -> Standing:
        return Standing((-self.scores[seat],), str(self.scores[seat]))

    def question(self) -> Question:
        return self.questions[self.step // 2]

    def view(self) -> View:
        if self.step == 2 * len(self.questions):
            best = max(self.scores.values(), default=0)
            return View({"status": "ended", "winners": [seat for seat, own in self.scores.items() if own == best > 0]})
        asked, given = self.question(), [choice for choice, _ in self.answers.values()]
        number = f"{self.step // 2 + 1} of {len(self.questions)}"
        fields = {"status": "playing", "prompt": asked.text, "question": number}
        if self.step % 2:
            texts = [f"{'✓' if each == asked.right else '✗'} {each} ({given.count(each)})" for each in asked.choices]
            return View({**fields, "choices": texts})
        return View({**fields, "choices": asked.choices, "answered": f"{len(given)} of {len(self.scores)}"})

    def private_view(self, seat: str) -> View | None:
        if self.step == 2 * len(self.questions):
            return None
        if seat not in self.scores:  # The host
            item = {"label": "Next" if self.step % 2 else "Show the answer", "action": Next(self.step)}
            return View({"right_answer": self.question().right, "actions": [item]})
        if self.step % 2 or seat in self.answers:
            return View({"your_answer": self.answers.get(seat, ["none"])[0], "actions": []})
        return View({"actions": [{"label": c, "action": Answer(self.step, c)} for c in self.question().choices]})
