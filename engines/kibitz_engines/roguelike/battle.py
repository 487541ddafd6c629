"""A day of battle: the player's choice, the book's move, and the evening's reckoning."""

from kibitz_engines import Turn
from kibitz_engines.roguelike import rewards
from kibitz_engines.roguelike.actions import Attack, BattleAction, Flee, Guard, Review, Sleep
from kibitz_engines.roguelike.dice import by_odds, rounded
from kibitz_engines.roguelike.narration import tell
from kibitz_engines.roguelike.run import Cause, Plan, Question, Run
from kibitz_engines.roguelike.tables import FLEE_COST, INTENT_ODDS, LAST_STAGE

DUE_SOON = 5


def spend_day(run: Run, action: BattleAction, turn: Turn) -> None:
    run.days_used += 1
    match action:
        case Attack():
            roll = run.attack_roll(turn)
            run.plan.roll = rounded(roll * 5, 2) if run.player.reviewed else roll
            _face_book(run, turn)
        case Guard():
            run.plan.guarding = True
            tell(turn, "guard")
            _face_book(run, turn)
        case Review():
            tell(turn, "review", "again" if run.player.reviewed else "")
            run.player.reviewed = True
            _face_book(run, turn)
        case Sleep():
            healed = run.player.recover(run.sleep_roll(turn.random("rolls")))
            tell(turn, "sleep", "" if healed else "rested", healed=healed)
            _end_day(run, turn)
        case Flee():
            _flee(run, turn)


def answer(run: Run, value: int, turn: Turn) -> None:
    assert run.question is not None
    right = run.question.answer
    run.phase, run.question = "battle", None
    if value == right:
        tell(turn, "right_answer", answer=right, healed=run.player.recover(rounded(run.player.max_hp, 4)))
    else:
        tell(turn, "wrong_answer", answer=right, value=value)
        _hurt(run, run.player.hp // 2, "maths", turn)
    _follow_through(run, turn)


def _flee(run: Run, turn: Turn) -> None:
    run.player.hp = run.player.max_hp = run.player.max_hp - FLEE_COST
    tell(turn, "flee", max_hp=run.player.max_hp)
    _stop_cramming(run, turn)
    run.flees += 1
    if run.days_used == run.term_days:
        run.end(turn, "term")
    else:
        run.open_book(turn)


def _face_book(run: Run, turn: Turn) -> None:
    book, rolls = run.book, turn.random("rolls")
    match book.intent:
        case "attack":
            _hurt(run, rolls.between(*book.damage), "attack", turn)
        case "heal":
            forgotten = min(rolls.between(*book.heal), book.max_pages - book.pages)
            book.pages += forgotten
            tell(turn, "forget", "" if forgotten else "nothing", pages=forgotten)
        case "shield":
            tell(turn, "shield")
        case "skill":
            _use_skill(run, turn)
    if run.phase == "battle":
        _follow_through(run, turn)


def _use_skill(run: Run, turn: Turn) -> None:
    player = run.player
    match run.book.subject:
        case "philosophy":
            _hurt(run, player.hp // 2, "philosophy", turn)
        case "korean":
            _hurt(run, player.hp // 4, "korean", turn)
        case "english":
            tell(turn, "fluency", pages=_solve(run, run.attack_roll(turn)))
        case "pe":
            player.max_hp += run.book.pages
            tell(turn, "exercise", gained=run.book.pages, max_hp=player.max_hp)
        case "maths":
            run.phase, run.question = "question", Question.draw(run.stream(turn, "question"))
            tell(turn, "question", question=run.question.text)


def _hurt(run: Run, damage: int, source: str, turn: Turn) -> None:
    if run.plan.guarding:
        tell(turn, "blocked", damage=damage, source=source)
    else:
        run.player.hp = max(0, run.player.hp - damage)
        tell(turn, "hurt", source, damage=damage, source=source)


def _solve(run: Run, roll: int) -> int:
    pages = min(roll, run.book.pages)
    run.book.pages -= pages
    run.pages_solved += pages
    return pages


def _follow_through(run: Run, turn: Turn) -> None:
    """The rest of a day on which the book has moved."""
    roll, run.plan = run.plan.roll, Plan()
    if run.player.hp == 0:
        return run.end(turn, "hp")
    if roll is not None:
        _land(run, roll, turn)
    if run.book.pages == 0:
        return _finish_book(run, turn)
    run.book.intent = by_odds(run.stream(turn, "book"), INTENT_ODDS)
    return _end_day(run, turn)


def _land(run: Run, roll: int, turn: Turn) -> None:
    reviewed, run.player.reviewed = run.player.reviewed, False
    if run.book.intent == "shield":
        tell(turn, "deflected", roll=roll)
    elif run.book.pages:
        tell(turn, "attack", "reviewed" if reviewed else "", pages=_solve(run, roll), roll=roll, reviewed=reviewed)


def _finish_book(run: Run, turn: Turn) -> None:
    tell(turn, "cleared", stage=run.stage, days_left=run.book.days_left)
    _stop_cramming(run, turn)
    if run.stage == LAST_STAGE:
        run.end(turn, "won")
    elif run.days_used == run.term_days:
        run.end(turn, "term")
    else:
        rewards.begin(run, turn)


def _end_day(run: Run, turn: Turn) -> None:
    book = run.book
    book.days_left -= 1
    if book.days_left == 0 or run.days_used == run.term_days:
        cause: Cause = "term" if book.days_left else "due_date"
        run.end(turn, cause)
        return
    book.compound_fatigue()
    if lent := run.weapon.cramming(book.max_days, book.days_left):
        run.weapon.damage += lent
        run.crammed += lent
        tell(turn, "cram", damage=lent)
    if book.days_left == DUE_SOON:
        tell(turn, "due_soon", days_left=book.days_left)


def _stop_cramming(run: Run, turn: Turn) -> None:
    if run.crammed:
        tell(turn, "cram_over", damage=run.crammed)
        run.weapon.damage -= run.crammed
        run.crammed = 0
