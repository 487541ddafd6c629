"""Who is matched with whom, and whether ratings find people's skill."""

from random import Random
from statistics import correlation, mean

from hypothesis import given
from hypothesis import strategies as st

from kibitz_server.players.pairing import groups
from kibitz_server.players.pools import Terms, Ticket
from kibitz_server.players.skill import Finisher, Skill, shifts


def ticket(name, rating=1500, since=0, bots_at=None):
    return Ticket(str(name), Terms("game", "race", 2), str(name), "", rating, since, 0, bots_at=bots_at)


def names(found):
    return sorted("".join(sorted(each.id for each in group)) for group in found)


def test_near_ratings_go_first_and_the_range_widens_until_anyone_will_do():
    assert names(groups([ticket("a", 1500), ticket("b", 1590), ticket("c", 1600)], 2, 0)) == ["bc"]
    assert [names(groups([ticket("a", 1500), ticket("b", 1800)], 2, now)) for now in (1_000, 2_000)] == [[], ["ab"]]
    assert names(groups([ticket("a", 0), ticket("b", 9_000, since=3_400)], 2, 3_500)) == ["ab"]


def test_a_ticket_that_waits_again_is_at_the_front():
    waiting = [ticket("a", 1500, since=20_000), ticket("b", 1500, since=20_000), ticket("c", 1900, since=0)]
    assert names(groups(waiting, 2, 20_000)) == ["bc"]


def test_only_those_who_asked_for_bots_share_a_room_with_them():
    waiting = [ticket("a", bots_at=1_000), ticket("b", bots_at=9_000), ticket("c")]
    assert [names(groups(waiting, 4, now)) for now in (999, 1_000)] == [[], ["ab"]]


@given(st.lists(st.tuples(st.integers(0, 3_000), st.integers(0, 1_000)), max_size=40), st.integers(2, 5))
def test_within_five_seconds_all_but_too_few_are_in_exactly_one_full_group(people, seats):
    found = groups([ticket(number, *each) for number, each in enumerate(people)], seats, 5_000)
    taken = [each.id for group in found for each in group]
    assert {len(group) for group in found} <= {seats}
    assert len(set(taken)) == len(taken) == len(people) // seats * seats


def test_whoever_walks_out_on_a_winning_team_loses_as_the_losers_do():
    finishers = [Finisher(Skill(), "us", 1), Finisher(Skill(), "us", 4, True), *[Finisher(Skill(), "them", 2)] * 2]
    stayer, leaver, loser, _ = (shift.mu for shift in shifts(finishers))
    assert stayer > 0 > leaver == loser


def ranks(values):
    order = sorted(values)
    return [order.index(value) for value in values]


def test_thirty_rounds_rank_200_players_by_their_skill_and_matches_are_closer_than_chance():
    """Skills have a deviation of 300 on Elo's scale, where a lead of 400 wins ten times in eleven."""
    random = Random(1)
    true = [random.gauss(0, 300) for _ in range(200)]
    skills, gaps, chance_gaps = [Skill()] * 200, [], []
    for _ in range(30):
        arrivals, waiting, now = random.sample(range(200), 200), [], 0
        chance_gaps += [abs(true[a] - true[b]) for a, b in zip(arrivals[::2], arrivals[1::2], strict=True)]
        while arrivals or waiting:
            now += 200
            waiting += [ticket(player := arrivals.pop(), skills[player].rating, now)] if arrivals else []
            for group in groups(waiting, 2, now):
                waiting = [each for each in waiting if each not in group]
                pair = [int(each.id) for each in group]
                gaps.append(abs(lead := true[pair[0]] - true[pair[1]]))
                pair = pair if random.random() < 1 / (1 + 10 ** (-lead / 400)) else pair[::-1]
                finishers = [Finisher(skills[player], player, place) for place, player in enumerate(pair, 1)]
                for player, shift in zip(pair, shifts(finishers), strict=True):
                    skills[player] = skills[player].after(shift)
    found = correlation(ranks(true), ranks([skill.mu for skill in skills]))
    print(f"Rank correlation {found:.3f}. Mean gap in skill {mean(gaps):.0f}, and by chance {mean(chance_gaps):.0f}.")
    assert found >= 0.9
    assert mean(gaps) < 0.8 * mean(chance_gaps)


def test_a_pool_goes_by_its_options_in_any_order_and_of_any_size():
    first, second, other = ({"a": 2**70, "b": 1}, {"b": 1, "a": 2**70}, {"a": 2**71, "b": 1})
    assert Terms("g", "race", 2, first).pool == Terms("g", "race", 2, second).pool != Terms("g", "race", 2, other).pool
