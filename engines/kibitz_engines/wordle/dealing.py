"""Settles a round's answer: the one that was asked for, the next of the host's list, or one of the server's."""

import unicodedata
import zlib

from msgspec.structs import replace

from kibitz_engines import BadOptions, Prep
from kibitz_engines.wordle.languages import LANGUAGES, UNDETERMINED, checked_tag
from kibitz_engines.wordle.letters import spelling_of
from kibitz_engines.wordle.lists import WordList, reading_steps
from kibitz_engines.wordle.picking import Vocabulary
from kibitz_engines.wordle.wire import Deal, WordleOptions
from kibitz_engines.wordle.words import checked_answer, parser_for

MOST_WORDS = 500
# These two bound the work of reading a list that is mostly not words.
MOST_ENTRIES = 2_000
MOST_CHARACTERS = 200_000


async def prepared(options: WordleOptions, prep: Prep, vocabulary: Vocabulary) -> WordleOptions:
    if options.deal is not None:
        raise BadOptions("`deal` is for the server to set.")
    chosen, previous = options.chosen_answer(), prep.previous
    is_puzzle = prep.shared and prep.mode != "race"  # A challenge or a daily puzzle
    if options.words is not None:
        listed = await hosts_list(options, prep)
        first = await _from_list(options, prep.randomness.stream("words").shuffled(listed.words), 1, prep)
        # Each player of a challenge hosts their own room, and could restart it to see the rest of the list.
        return _without_list(first) if is_puzzle else first
    if isinstance(previous, WordleOptions) and isinstance(previous.words, list) and previous.deal is not None:
        number = (previous.deal.word_number or 0) % len(previous.words) + 1
        return await _from_list(options, previous.words, number, prep)
    language = vocabulary.language if options.language is None else checked_tag(options.language)
    if chosen is not None:
        answer = await checked_answer(chosen, None if options.any_answer else vocabulary.dictionary, language)
    else:
        if language is not None and not vocabulary.may_be_in(language):
            if previous is None:
                raise BadOptions("This server has no words in that language. Give a list of words, or an answer.")
            language = vocabulary.language  # The language was that of the last round's chosen answer.
        # A puzzle's word stays secret for long, so no outside service suggests it.
        repeatable = options.seed is not None or is_puzzle
        answer = await vocabulary.pick_answer(prep.randomness.stream("answer"), repeatable=repeatable)
    deal = None if language is None else deal_of(answer, language)
    # The server's word may have been read by other rules than this round's: in French, cœur is coeur.
    answer = answer if deal is None else "".join(deal.letters)
    return replace(options, answer=answer, code=None, seed=None, language=language, deal=deal)


async def hosts_list(options: WordleOptions, prep: Prep) -> WordList:
    source = options.words or ""
    if (len(source) if isinstance(source, str) else len(source) + sum(map(len, source))) > MOST_CHARACTERS:
        raise BadOptions(f"A list may have {MOST_WORDS} words in {MOST_CHARACTERS:,} characters. This one is longer.")
    found, parse = WordList(), parser_for(_language_of_list(options))
    for _ in reading_steps(source, parse, found, most_words=MOST_WORDS, most_entries=MOST_ENTRIES):
        await prep.pause()
    return found


def checksum_of(folded: str) -> int:
    return zlib.crc32(folded.encode())


def deal_of(answer: str, language: str) -> Deal:
    spelling = spelling_of(language)
    word = spelling.word(answer)
    keyboard = LANGUAGES["en"].keyboard if language == UNDETERMINED else spelling.language.keyboard
    # Keys of another script would be of no use, as for Russian words that were given with no language.
    is_useful = any(key in keyboard for key in word.keys)
    return Deal(
        language,
        tuple(word.letters),
        tuple(word.keys),
        right_to_left=unicodedata.bidirectional(word.text[0]) in ("R", "AL"),
        keyboard=keyboard.split() if is_useful else [],
        same_letters=dict(spelling.language.same),
    )


def _language_of_list(options: WordleOptions) -> str:
    return UNDETERMINED if options.language is None else checked_tag(options.language)


async def _from_list(options: WordleOptions, order: list[str], number: int, prep: Prep) -> WordleOptions:
    answer, language = order[number - 1], _language_of_list(options)
    deal = replace(deal_of(answer, language), word_number=number, word_count=len(order))
    if options.known_words_only:
        for word in order:
            deal.also_known.append(checksum_of(spelling_of(language).folded(word)))
            await prep.pause()
    return replace(options, answer=answer, seed=None, words=order, deal=deal)


def _without_list(options: WordleOptions) -> WordleOptions:
    deal = options.deal and replace(options.deal, word_number=None, word_count=None)
    return replace(options, words=None, deal=deal)
