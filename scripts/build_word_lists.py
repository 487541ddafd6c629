"""Builds Wordle's bundled word lists from SCOWL. On Debian: `apt install scowl`, then run this.

A new list of answers changes the word that a seed or a day gives. Stored rounds keep theirs.
"""

import argparse
import re
import shutil
from pathlib import Path

DATA = Path(__file__).parent.parent / "engines" / "kibitz_engines" / "wordle" / "data"

# SCOWL's sizes run from 10, the commonest words, to 95.
ANSWER_SIZE, GUESS_SIZE = 35, 80
ANSWER_SPELLINGS = ("english", "american")
GUESS_SPELLINGS = (*ANSWER_SPELLINGS, "british", "british_z", "canadian", "australian", "variant_1", "variant_2")

# These three lists are model-labelled. Their words stay valid guesses, but are never an answer.
OFFENSIVE = """
    bawdy bitch booby booty bosom buxom chink enema fagot fatty feces gayer grope harem horny idiot kinky leper loony
    lusty lynch moron pansy penis prick pussy queer semen sissy slave spank sperm spook spunk thong tramp whore
"""
UNFAIR = """
    abler acing apter awing axing barer baser bluer coyer cuing dimer direr dunno edger eking feted fiche flied genii
    gimme gonna haler halon huger kinda lamer laxer lemme liker maria multi nuder oases odder pends rawer rifer ruing
    sades sager shyer slier sorer sorta unman unsay upped uteri viler wanna weest wryer
"""
NOT_INFLECTED = "bleed breed creed embed greed shred speed tweed"

ENDINGS = [("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ed", ""), ("ed", "e"), ("ied", "y")]


def read_scowl(folder, spellings, largest):
    paths = [path for spelling in spellings for path in folder.glob(f"{spelling}-words.*")]
    if not paths:
        raise SystemExit(f"{folder} has no SCOWL lists. Install Debian's scowl, or pass --scowl.")
    chosen = (path for path in paths if int(path.suffix[1:]) <= largest)
    return {word for path in chosen for word in path.read_text(encoding="utf-8").split()}


def is_inflected(word, known):
    """Whether it is a plural or an -ed form of a known word."""
    if word.endswith("ss") or word in NOT_INFLECTED.split():
        return False
    return any(word.endswith(ending) and word.removesuffix(ending) + stem in known for ending, stem in ENDINGS)


def write(name, words):
    chosen = sorted(word for word in words if re.fullmatch("[a-z]{5}", word))
    (DATA / name).write_text("".join(f"{word}\n" for word in chosen), encoding="utf-8", newline="\n")
    print(f"{name}: {len(chosen)} words")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scowl", type=Path, default=Path("/usr/share/dict/scowl"), help="SCOWL's folder of lists")
    parser.add_argument("--copyright", type=Path, default=Path("/usr/share/doc/scowl/copyright"))
    arguments = parser.parse_args()

    common = read_scowl(arguments.scowl, ANSWER_SPELLINGS, ANSWER_SIZE)
    left_out = {*OFFENSIVE.split(), *UNFAIR.split()}
    write("answers.txt", (word for word in common - left_out if not is_inflected(word, common)))
    write("words.txt", read_scowl(arguments.scowl, GUESS_SPELLINGS, GUESS_SIZE))
    shutil.copyfile(arguments.copyright, DATA / "SCOWL-COPYRIGHT")


if __name__ == "__main__":
    main()
