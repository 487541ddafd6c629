"""What happens between two books."""

from kibitz_engines import Turn
from kibitz_engines.roguelike.actions import Draw, Enhance, Keep, Rest, RewardAction, Take
from kibitz_engines.roguelike.dice import rounded, up_to
from kibitz_engines.roguelike.narration import tell
from kibitz_engines.roguelike.run import Run
from kibitz_engines.roguelike.tables import DRAW_COST, SUBJECT_WEIGHT
from kibitz_engines.roguelike.weapon import Weapon


def begin(run: Run, turn: Turn) -> None:
    stream, weight, player = run.stream(turn, "reward"), SUBJECT_WEIGHT[run.book.subject], run.player
    run.phase = "reward"
    run.levels_gained = up_to(stream, weight) + rounded(weight, 2) + 2 * run.stage
    player.gain_levels(run.levels_gained, stream)
    run.peak_level = max(run.peak_level, player.level)
    healed = player.recover(run.sleep_roll(stream))
    tell(turn, "level_up", levels=run.levels_gained, level=player.level, healed=healed)


def pick(run: Run, action: RewardAction, turn: Turn) -> None:
    match action:
        case Rest():
            _rest(run, turn)
        case Enhance():
            _enhance(run, turn)
        case Draw():
            run.player.lose_levels(DRAW_COST)
            run.phase, run.offer = "offer", Weapon.draw(run.stream(turn, "offer"))
            tell(turn, "offer", cost=DRAW_COST, name=run.offer.name, grade=run.offer.grade)
            return
        case Take():
            assert run.offer is not None
            tell(turn, "take", name=run.offer.name, dropped=run.weapon.name)
            run.weapon = run.offer
        case Keep():
            tell(turn, "keep", name=run.weapon.name)
    _next_stage(run, turn)


def _rest(run: Run, turn: Turn) -> None:
    weight = SUBJECT_WEIGHT[run.book.subject]
    gained = up_to(run.stream(turn, "reward"), 10 * weight) + 3 * weight + 2 * run.stage
    run.player.max_hp += gained
    tell(turn, "rest", gained=gained, healed=run.player.recover(rounded(3 * gained, 2)))


def _enhance(run: Run, turn: Turn) -> None:
    weapon, cost = run.weapon, run.weapon.enhance_cost
    run.player.lose_levels(cost)
    if run.stream(turn, "reward").below(100) < weapon.chance:
        damage, heal = weapon.enhance(run.stage)
        tell(turn, "enhanced", cost=cost, name=weapon.name, damage=damage, heal=heal)
    else:
        tell(turn, "enhance_failed", cost=cost, name=weapon.name)


def _next_stage(run: Run, turn: Turn) -> None:
    if grown := run.weapon.growth(run.levels_gained, run.player.max_hp):
        run.weapon.damage += grown
        tell(turn, "weapon_grew", run.weapon.type.name.lower(), name=run.weapon.name, damage=grown)
    run.stage, run.flees, run.offer = run.stage + 1, 0, None
    run.open_book(turn)
