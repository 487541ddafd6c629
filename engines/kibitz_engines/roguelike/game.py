"""The roguelike on the game interface."""

from typing import Annotated, Any, Self

from msgspec import Meta, structs

from kibitz_engines import Analysis, Bot, Game, IllegalMove, Judgement, Options, Seating, Sight, Standing, Turn, View
from kibitz_engines.roguelike import advice, battle, rewards
from kibitz_engines.roguelike.actions import Answer, BattleAction, RoguelikeAction
from kibitz_engines.roguelike.analysis import analyse, judge
from kibitz_engines.roguelike.menu import menu
from kibitz_engines.roguelike.narration import book_title
from kibitz_engines.roguelike.run import Run
from kibitz_engines.roguelike.strategy import choose
from kibitz_engines.roguelike.tables import LAST_STAGE, TERM_DAYS, Difficulty


class RoguelikeOptions(Options):
    difficulty: Annotated[Difficulty, Meta(description="The length of the term: 365, 100 or 60 days.")] = "normal"
    seed: Annotated[str | None, Meta(description="The same seed and moves give the same run.")] = None


class RoguelikeGame(Game[RoguelikeOptions, RoguelikeAction]):
    name = "roguelike"
    title = "Homework Roguelike"
    modes = ("solo", "coop", "race")
    seating = Seating(bot_seconds=1.5)
    analysis = Analysis()

    run: Run

    @classmethod
    def start(cls, options: RoguelikeOptions, turn: Turn) -> Self:
        return cls(Run.begin(TERM_DAYS[options.difficulty], turn))

    def apply(self, action: RoguelikeAction, turn: Turn) -> None:
        kind, legal = action.__struct_config__.tag, [item["action"]["kind"] for item in menu(self.run)]
        if kind not in legal:
            raise IllegalMove(f"You cannot {kind} now. Choose from: {', '.join(legal)}.")
        if isinstance(action, Answer):
            battle.answer(self.run, action.value, turn)
        elif isinstance(action, BattleAction):
            battle.spend_day(self.run, action, turn)
        else:
            rewards.pick(self.run, action, turn)

    @classmethod
    async def bot_move(cls, bot: Bot) -> dict[str, Any]:
        return choose(bot.board)

    @classmethod
    async def analyse(cls, board: Sight) -> View:
        return analyse(board)

    @classmethod
    async def judge_move(cls, before: Sight, after: Sight) -> Judgement | None:
        return judge(before, after, [line["event"] for line in after.log])

    def view(self) -> View:
        run, actions = self.run, menu(self.run)
        return View(
            {
                **self._progress(),
                "phase": run.phase,
                "actions": actions,
                "choices": advice.choices(run, [item["action"]["kind"] for item in actions]),
                "notes": advice.notes(run),
                "player": structs.asdict(run.player),
                "weapon": run.weapon.shown(),
                "book": {"title": book_title(run.book.subject, run.stage), **structs.asdict(run.book)},
                "question": run.question and {**structs.asdict(run.question), "text": run.question.text},
                "offer": run.offer and run.offer.shown(),
                "summary": run.cause and self._summary(),
            }
        )

    def masked_view(self) -> View:
        return View({**self._progress(), "player": {"hp": self.run.player.hp, "max_hp": self.run.player.max_hp}})

    def standing(self, elapsed_ms: int) -> Standing:
        if self.run.cause == "won":
            return Standing((0, self.run.days_used), f"{self.run.days_used} days")
        return Standing((1, LAST_STAGE - self.run.stage), f"stage {self.run.stage}")

    @classmethod
    def category(cls, options: RoguelikeOptions) -> str:
        return options.difficulty

    def _progress(self) -> dict[str, Any]:
        run = self.run
        if run.cause is None:
            status = "playing" if run.days_used else "ready"
        else:
            status = "won" if run.cause == "won" else "lost"
        return {"status": status, "stage": run.stage, "days_used": run.days_used, "term_days": run.term_days}

    def _summary(self) -> dict[str, Any]:
        run = self.run
        return {
            "stage": run.stage,
            "days": run.days_used,
            "pages": run.pages_solved,
            "peak_level": run.peak_level,
            "cause": run.cause,
        }
