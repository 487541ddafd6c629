from hint_hunt.rules import HintHunt

__all__ = ["HintHunt"]
