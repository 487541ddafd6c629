"""`kibitz new`."""

import argparse

from kibitz_cli.scaffold.names import check_is_free, names_from
from kibitz_cli.scaffold.writing import write_package

NEXT_STEPS = """\
Made {folder}, with a small game to turn into your own:
  {package}/rules.py has its rules, and {package}/view.js its look.

Play it, and see each edit as you save it:
  cd {folder}
  kibitz serve --reload --game {package}:{game_class}

Test it:
  pip install pytest
  pytest"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="+", metavar="NAME", help="what the game is called, such as Last Stick")


def run(arguments: argparse.Namespace) -> None:
    names = names_from(" ".join(arguments.name))
    check_is_free(names.package)
    write_package(names)
    print(NEXT_STEPS.format(**names._asdict()))
