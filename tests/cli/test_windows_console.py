"""The key events of a Windows console, laid out as Microsoft documents INPUT_RECORD. No Windows is run."""

from kibitz_cli.terminal.windows_console import text_of


def event(virtual_key, unit=0, *, down=1, repeats=1, kind=1):
    fields = [(kind, 4), (down, 4), (repeats, 2), (virtual_key, 2), (0x48, 2), (unit, 2), (0, 4)]
    return b"".join(value.to_bytes(size, "little") for value, size in fields)


def typed(*events):
    return "".join(text_of(events))


def test_a_grave_is_a_letter_and_an_arrow_is_an_arrow():
    assert typed(event(0x30, ord("à")), event(0x30, ord("à"), down=0), event(0x48, ord("H")), event(0x26)) == "àH\x1b[A"


def test_held_keys_characters_in_two_halves_and_alt_codes_are_typed():
    assert typed(event(0x25, repeats=2)) == "\x1b[D\x1b[D"
    assert typed(event(0, 0xD83D), event(0, 0xD83D, down=0), event(0, 0xDE00)) == "😀"
    assert typed(event(0x12), event(0x61), event(0x12, ord("é"), down=0)) == "é"


def test_shift_and_the_mouse_type_nothing():
    assert typed(event(0x10), event(0x26, ord("x"), kind=2)) == ""
