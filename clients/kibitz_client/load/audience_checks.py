"""After play: was each vote counted once, and did each line that was not refused reach each spectator once?"""

from collections import defaultdict
from collections.abc import Iterable

from kibitz_client.load.audience import Audience, Spectator
from kibitz_client.load.samples import Findings, Votes
from kibitz_client.load.talker import Talker


def chats_differing(spectators: list[Spectator], audience: Audience) -> int:
    return sum(
        each.connected and not each.had_backlog and each.lines_heard != len(audience.lines) for each in spectators
    )


def check_spectators(spectators: list[Spectator], audience: Audience, findings: Findings) -> None:
    """For one worker's spectators in one room."""
    talkers = [each for each in spectators if isinstance(each, Talker)]
    lost, differing = sum(talker.lines_unheard for talker in talkers), chats_differing(spectators, audience)
    findings.fail("lines_lost", lost, f"{lost} lines were neither refused nor heard")
    findings.fail("chats_differing", differing, f"{differing} spectators did not hear each line once")
    waiting = sum(not each.done for each in spectators if not isinstance(each, Talker))
    findings.fail("unchecked", waiting, f"{waiting} voters did not see their last poll end")
    for poll, counted in audience.voters_counted.items():
        findings.polls[poll].counted = counted
    findings.counts["lines_heard"] = sum(audience.lines_by_player[talker.player] for talker in talkers)
    findings.counts["chats_checked"] = sum(each.connected and not each.had_backlog for each in spectators)
    findings.most = {
        name: max((getattr(each, name) for each in spectators), default=0)
        for name in ("bytes", "chat_bytes", "analyses")
    }


def check_votes(parts: Iterable[Findings]) -> Findings:
    """For one room, whose voters may be in several workers. What it gives has all their polls added up."""
    polls: defaultdict[int, Votes] = defaultdict(Votes)
    for part in parts:
        for number, votes in part.polls.items():
            polls[number].add(votes)
    # An error does not name its poll, and a late one is put down to the next. So only the sums are exact.
    decided = [votes for votes in polls.values() if votes.counted is not None]
    counted = sum(votes.counted or 0 for votes in decided)
    most = sum(votes.sent - votes.stale - votes.refused for votes in decided)
    least = most - sum(votes.unsure for votes in decided)
    findings = Findings(polls=polls)
    findings.counts["votes_checked"] = most
    findings.fail("votes_lost", least - counted, f"{least} votes were sent and not refused, and {counted} counted")
    findings.fail("votes_twice", counted - most, f"{most} votes were sent and not refused, and {counted} counted")
    return findings
