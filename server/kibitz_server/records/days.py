"""The calendar of daily puzzles and leaderboards."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo


def day_at(now_ms: int, time_zone: str) -> date:
    return datetime.fromtimestamp(now_ms / 1000, ZoneInfo(time_zone)).date()


def end_of(day: date, time_zone: str) -> int:
    return int(datetime.combine(day + timedelta(days=1), time(), ZoneInfo(time_zone)).timestamp() * 1000)
