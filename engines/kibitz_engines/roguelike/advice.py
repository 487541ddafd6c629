"""What each choice gives and costs, in the words of the player's card. It only describes the rules."""

from copy import copy

from kibitz_engines.roguelike.dice import Range, rounded
from kibitz_engines.roguelike.run import Run
from kibitz_engines.roguelike.tables import DRAW_COST, ENHANCEMENTS, FLEE_COST, GRADE_ODDS, SUBJECT_WEIGHT, Growth
from kibitz_engines.roguelike.weapon import Weapon

Terms = tuple[str, str]
"""What a choice gives, and what it costs."""

GROWTH = {
    Growth.UNDERSTANDING: "Once enhanced, it gains Focus after each book: more if the book gave much Understanding.",
    Growth.CRAMMING: "It gains Focus each day that a book stays open, and loses that with the book.",
    Growth.WILLPOWER: "Once enhanced, it gains Focus after each book: more if your maximum Willpower is high.",
    Growth.IGNORANCE: "Once enhanced, it gains Focus after each book: more if the book gave little Understanding.",
}


def choices(run: Run, kinds: list[str]) -> dict[str, dict[str, str]]:
    terms = {"battle": _battle, "question": _question, "reward": _reward, "offer": _offer}[run.phase](run)
    return {kind: {"gives": terms[kind][0], "costs": terms[kind][1]} for kind in kinds}


def notes(run: Run) -> dict[str, str]:
    """A sentence or two for each card that is on the desk."""
    found = {"weapon": _about(run.weapon)}
    if run.offer is not None:
        # The two cards lie side by side, so one of them explains the grades.
        found = {"weapon": GROWTH[run.weapon.type], "offer": _about(run.offer)}
    elif run.phase != "reward" and run.cause is None:
        found["book"] = _fatigue(run)
    return found


def _span(ends: Range, plus: int = 0) -> str:
    low, high = ends[0] + plus, ends[1] + plus
    return f"{low:,}" if low == high else f"{low:,}–{high:,}"


def _capped(ends: Range, most: int, plus: int = 0) -> str:
    return _span((min(ends[0] + plus, most), min(ends[1] + plus, most)))


def _battle(run: Run) -> dict[str, Terms]:
    player, book = run.player, run.book
    term_ends = run.days_used + 1 == run.term_days
    day = "Your last day" if term_ends or book.days_left == 1 else "A day"
    harm, missing, done = _harm(run), player.max_hp - player.hp, book.max_pages - book.pages
    forgets = f"{day}, and {_capped(book.heal, done)} solved pages" if book.intent == "heal" and done else day
    exposed = f"{day}, and {harm}" if harm else forgets
    low, high = (rounded((end + run.weapon.damage) * (5 if player.reviewed else 2), 2) for end in player.damage)
    most_pages = book.pages + (min(book.heal[1], done) if book.intent == "heal" else 0)
    blocked = "Nothing: the book blocks it" + (", and your review is wasted" if player.reviewed else "")
    regained = f"{_capped(player.heal, missing, run.weapon.heal)} Willpower" if missing else "No Willpower: it is full"
    progress = f", and your {done:,} solved pages" if done else ""
    return {
        "attack": (blocked if book.intent == "shield" else f"{_capped((low, high), most_pages)} pages solved", exposed),
        "sleep": (f"{regained}. The book waits", day),
        "flee": (
            "Another book, and full Willpower",
            f"{'Your last day' if term_ends else 'A day'}, {FLEE_COST} maximum Willpower{progress}",
        ),
        "review": ("Nothing: you have reviewed" if player.reviewed else "Next attack ×2.5", exposed),
        "guard": ("No Willpower lost today" if harm else "Nothing: no hit is coming", forgets),
    }


def _harm(run: Run) -> str | None:
    """What the book's next move takes from a player who does not guard."""
    book, hp = run.book, run.player.hp
    if book.intent == "attack":
        if book.damage[0] >= hp:
            return "all your Willpower: the run ends"
        return f"{_span(book.damage)} Willpower" + (", which may end the run" if book.damage[1] >= hp else "")
    by_skill = {
        "philosophy": f"{hp // 2:,} Willpower",
        "korean": f"{hp // 4:,} Willpower",
        "maths": f"{hp // 2:,} Willpower if you get its sum wrong",
    }
    return by_skill.get(book.subject) if book.intent == "skill" else None


def _fatigue(run: Run) -> str:
    book, days = copy(run.book), 0
    while book.damage[1] < run.player.max_hp and book.days_left > 1:
        book.days_left -= 1
        book.compound_fatigue()
        days += 1
    if book.damage[1] < run.player.max_hp:
        return "Its attack grows faster every day."
    when = {0: "Now", 1: "Tomorrow"}.get(days, f"In {days} days")
    return f"Its attack grows faster every day. {when} one hit can take all your Willpower."


def _question(run: Run) -> dict[str, Terms]:
    player = run.player
    regained = min(rounded(player.max_hp, 4), player.max_hp - player.hp)
    lost = "Nothing, as you are guarding" if run.plan.guarding else f"{player.hp // 2:,} Willpower if it is wrong"
    return {"answer": (f"{regained:,} Willpower if it is right", lost)}


def _reward(run: Run) -> dict[str, Terms]:
    weapon, weight = run.weapon, SUBJECT_WEIGHT[run.book.subject]
    rule, least = ENHANCEMENTS[weapon.grade], 3 * weight + 2 * run.stage
    gain = f"+{rule.damage.at(run.stage)} Focus and +{rule.heal.at(run.stage)} Sleep"
    return {
        "rest": (f"{_span((least, least + 10 * weight))} more maximum Willpower, and some back", "Nothing"),
        "enhance": (f"{gain}, with a chance of {weapon.chance}%", _payment(run, weapon.enhance_cost)),
        "draw": ("Random stationery, to take or leave", _payment(run, DRAW_COST)),
    }


def _payment(run: Run, levels: int) -> str:
    after = copy(run.player)
    after.lose_levels(levels)
    focus, sleep = _span(after.damage, run.weapon.damage), _span(after.heal, run.weapon.heal)
    return f"{levels} Understanding, so Focus falls to {focus} and Sleep to {sleep}"


def _offer(run: Run) -> dict[str, Terms]:
    assert run.offer is not None

    def holding(weapon: Weapon) -> str:
        return f"Focus {_span(run.player.damage, weapon.damage)} and Sleep {_span(run.player.heal, weapon.heal)}"

    return {
        "take": (holding(run.offer), f"The {run.weapon.name}"),
        "keep": (holding(run.weapon), f"The {run.offer.name}"),
    }


def _about(weapon: Weapon) -> str:
    grades = f"Grades run {', '.join(GRADE_ODDS)}: later ones are rarer, and mostly gain more when enhanced."
    return f"{GROWTH[weapon.type]} {grades}"
