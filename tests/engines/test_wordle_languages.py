import unicodedata

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz_engines import Board
from kibitz_engines.wordle import Wordle, WordleGame, dictionary_of, letters
from kibitz_engines.wordle.languages import LANGUAGES
from kibitz_testing import check_game
from support.grids import Guessing, refusal

MARKS = {"correct": "G", "partial": "y", "incorrect": "."}

# The answer's letters; another way to type it; a miss that starts right, and its marks; the first letter's capital.
CASES = {
    "ar": ("أ س د", "اَسـد", "ادى", "Gy.", "ا"),
    "az": ("i ş ı q", "İŞIQ", "işiq", "GG.G", "İ"),
    "de": ("ß ä r", "ẞÄR", "ßar", "G.G", "ẞ"),
    "el": ("ή λ ι ο ς", "ΗΛΙΟΣ", "ησυχα", "Gy...", "Η"),
    "en": ("c a f é", "CAFE", "cake", "GG.G", "C"),
    "es": ("ñ a n d ú", "ÑANDU", "ñañdu", "GG.GG", "Ñ"),
    "fr": ("é c o e u r é", "ECŒURE", "écolier", "GGG..yy", "E"),
    "he": ("ש ל ו ם", "שָׁלוֹמ", "שמלה", "Gyy.", "ש"),
    "hi": ("कि ता ब", "\u200dकिताब", "कितब", "G.G", "कि"),
    "it": ("c i t t à", "Citta", "cotta", "G.GGG", "C"),
    "ko": ("도 서 관", unicodedata.normalize("NFD", "도서관"), "도관서", "Gyy", "도"),
    "pl": ("ł ó d k a", "ŁÓDKA", "łodka", "G.GGG", "Ł"),
    "pt": ("a ç ã o", "ACAO", "anão", "G.GG", "A"),
    "ru": ("ё ж и к", "ЕЖИК", "ежйк", "GG.G", "Е"),
    "tr": ("i k â m e", "İKAME", "ikıme", "GG.GG", "İ"),
}
EACH_LANGUAGE = pytest.mark.parametrize("language", LANGUAGES)


def playing(answer, language, mode="solo", **options):
    return Guessing(mode, answer=answer, any_answer=True, language=language, **options)


def marks(step):
    return "".join(MARKS[cell["status"]] for cell in step.diff["cells"])


def chars(step):
    return [cell["char"] for cell in step.diff["cells"]]


@EACH_LANGUAGE
def test_another_spelling_of_the_answer_wins_and_is_shown_as_the_answer(language):
    answer, typed = CASES[language][0].split(), CASES[language][1]
    game = playing("".join(answer), language)
    assert (game.fields["cols"], game.fields["language"]) == (len(answer), language)
    assert chars(game.guess(typed)) == answer
    assert (game.fields["status"], game.fields["answer"]) == ("won", "".join(answer))


@EACH_LANGUAGE
def test_letters_count_as_one_or_apart_as_the_language_has_it(language):
    answer, _, guess, expected, _ = CASES[language]
    assert marks(playing(answer.replace(" ", ""), language).guess(guess)) == expected


@EACH_LANGUAGE
def test_hard_mode_names_a_letter_by_its_capital_also_after_reopening(language):
    answer, _, guess, expected, capital = CASES[language]
    game = playing(answer.replace(" ", ""), language, hard=True)
    game.guess(guess)
    game.reopen()
    assert refusal(game.guess, "z" * len(expected)).message == f"Letter 1 must be {capital}."


@EACH_LANGUAGE
def test_the_screens_keys_win_unless_the_device_has_to_type(language):
    answer = CASES[language][0].replace(" ", "")
    game = playing(answer, language, "race")
    assert game.fields["direction"] == game.masked.fields["direction"] == ("rtl" if language in ("ar", "he") else "ltr")
    if language in ("az", "hi", "ko"):
        assert "keyboard" not in game.fields
        return
    keys = letters.spelling_of(language).word(answer).keys
    assert set(keys) <= set("".join(game.fields["keyboard"]))
    assert game.guess("".join(keys)).diff["fields"]["status"] == "won"


@EACH_LANGUAGE
def test_a_draft_has_a_cell_for_each_letter_and_no_more_than_the_answer(language):
    answer = CASES[language][0].split()
    game = playing("".join(answer), language)
    assert chars(game.play("type", text="".join(answer[:2]))) == answer[:2]
    assert refusal(game.play, "type", text="".join(answer) + "z").code == "wrong_length"
    assert refusal(game.guess, "".join(answer[:2])).code == "wrong_length"
    assert refusal(game.guess, "".join(answer[:-1]) + "1").code == "not_letters"


ALPHABETS = {
    "ar": "أإآٱ",
    "az": "abcçəğıiöşü",
    "de": "é",
    "el": "άέήίόύώϊϋΐΰς",
    "en": "éï",
    "es": "áéíóúü",
    "fr": "àâçéèêëîïôùûÿ",
    "hi": ["क", "कि", "ता", "स्ते", "क़", "ज़ा", "हूँ", "आ"],
    "it": "àèéìòù",
    "ko": "가각나닭뷁한글",
    "pt": "áâãàçéêíóôõú",
    "tr": "âîû",
    "nl": "aeéëijsß",
}


@pytest.mark.parametrize("language", [*LANGUAGES, "nl"])
@given(data=st.data(), form=st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]))
def test_a_word_in_any_case_or_normal_form_wins_against_itself(language, data, form):
    keyboard = LANGUAGES[language].keyboard.replace(" ", "") if language in LANGUAGES else ""
    word = data.draw(st.lists(st.sampled_from([*keyboard, *ALPHABETS.get(language, "")]), min_size=2, max_size=10))

    def upper(text):
        return (text.replace("i", "İ") if language in ("tr", "az") else text).upper()

    mixed = "".join(data.draw(st.sampled_from([letter, upper(letter.replace("ß", "ẞ"))])) for letter in word)
    word = "".join(word)
    for answer, guess in [(word, mixed), (mixed, word), (word, upper(word))]:
        game = playing(unicodedata.normalize(form, answer), language)
        assert game.guess(unicodedata.normalize(form, guess)).diff["fields"]["status"] == "won"


def test_arbol_wins_against_árbol_in_spanish_and_misses_in_a_language_with_no_row():
    assert chars(playing("árbol", "es").guess("arbol")) == list("árbol")
    assert marks(playing("árbol", "hu").guess("arbol")) == ".GGGG"


def test_turkish_keeps_its_two_letters_i_apart():
    assert playing("kitap", "tr").guess("KİTAP").diff["fields"]["status"] == "won"
    assert marks(playing("sinir", "tr").guess("SINIR")) == "G.G.G"
    assert [letters.spelling_of("tr").capital(word) for word in ("sınır", "sinir")] == ["SINIR", "SİNİR"]


def test_a_hebrew_final_form_is_the_same_letter():
    game = playing("ספרים", "he")
    assert marks(game.guess("מחברת")) == "y..y."
    assert game.fields["keys"][game.fields["same_letters"]["ם"]] == "partial"


@pytest.mark.parametrize("language", ["de", None])
def test_hard_mode_asks_for_a_capital_sharp_s(language):
    game = playing("stoße", language, hard=True)
    game.guess("große")
    assert refusal(game.guess, "krone").message == "Letter 4 must be ẞ."


def test_german_capitals_may_spell_sharp_s_as_ss_but_small_letters_may_not():
    game = playing("maße", "de")
    assert refusal(game.guess, "masse").code == "wrong_length"
    assert chars(game.guess("MASSE")) == list("maße")


def test_with_neither_option_a_word_is_five_characters_and_the_view_has_nothing_new():
    assert refusal(playing, "किताब", None).code == "not_letters"
    assert refusal(playing, "pear", None).code == "wrong_length"
    game = playing("árbol", None)
    assert marks(game.guess("arbol")) == ".GGGG"
    assert set(game.fields) == {"status", "guesses", "hard", "assisted", "keys"}
    assert msgspec.to_builtins(game.prepared) == {"answer": "árbol", "any_answer": True}
    assert not WordleGame._needs_format_2(game.prepared)
    assert WordleGame._needs_format_2(playing("árbol", "es").prepared)


@pytest.mark.parametrize("answer", ["a", "abcdefghijk", "a" + "\u0301" * 5000 + "b"], ids=["1", "11", "accents"])
def test_an_answer_has_two_to_ten_letters(answer):
    assert refusal(playing, answer, "en").code == "wrong_length"
    assert [playing(word, "en").fields["cols"] for word in ("ab", "abcdefghij")] == [2, 10]


@pytest.mark.parametrize(("given", "tag"), [(" PT_br", "pt-BR"), ("sr-latn-rs", "sr-Latn-RS"), ("tlh", "tlh")])
def test_any_tag_works_however_it_is_typed(given, tag):
    assert playing("casa", given).fields["language"] == tag


def test_a_region_keeps_its_languages_rules():
    assert playing("ação", "pt-BR").guess("acao").diff["fields"]["status"] == "won"


@pytest.mark.parametrize("tag", ["", "Spanish", "e", "es-", "es es", "en" + "-abcdefgh" * 9])
def test_what_is_no_tag_is_refused(tag):
    assert "BCP 47" in refusal(playing, "casa", tag).message


def test_direction_and_keys_follow_the_script_where_the_table_says_nothing():
    persian, russian, spanish = playing("کتاب", "fa"), Guessing(words=["слово"]), Guessing(words=["señal"])
    assert persian.fields["direction"] == "rtl"
    assert "keyboard" not in persian.fields | russian.fields and "language" not in russian.fields
    assert spanish.fields["keyboard"][0] == "qwertyuiop"


def test_the_short_cut_for_plain_letters_agrees_with_the_library():
    plain = "".join(filter(letters._PLAIN.fullmatch, map(chr, range(0x3000))))
    assert len(plain) > 1000
    assert letters._CLUSTER.findall(plain) == list(plain)
    assert letters._ONLY_LETTERS.fullmatch(plain) and not letters._NO_PART_OF_A_WORD.search(plain)


def test_a_stored_round_is_not_split_again(monkeypatch):
    game = playing("नमस्ते", "hi")
    moves = [
        ({"kind": "type", "text": "स्ते"}, [["स्ते"], ["स्ते"]]),
        ({"kind": "guess", "word": "स्तेमन"}, [["स्ते", "म", "न"], ["स्ते", "म", "न"]]),
    ]
    # Before Unicode 15.1, स्ते was two clusters. This stands for any such change.
    monkeypatch.setattr(letters, "_CLUSTER", letters.regex.compile("."))
    board = Board.start(WordleGame, game.prepared)
    steps = [board.play(action, found=found) for action, found in moves]
    assert (chars(steps[0]), marks(steps[1])) == (["स्ते"], "yGy")
    assert len(Board.load(WordleGame, board.save()).view()["cells"]) == 3


def test_a_servers_language_is_that_of_its_rounds_and_its_dictionary():
    words = ["Árbol", "señal", "sofá"]
    spanish = WordleGame.with_words(dictionary=dictionary_of(words, language="es"), answers=words[:1], language="es")
    game = Guessing(game=spanish, known_words_only=True)
    assert refusal(game.guess, "senal").code == "unknown_word"
    game.guess("SEÑAL", "arbol")
    assert (game.fields["status"], game.fields["language"]) == ("won", "es")
    assert Guessing(game=spanish, answer="sofa").fields["cols"] == 4
    assert spanish.category(game.prepared) == "normal"


def test_a_servers_word_can_be_won_in_a_round_whose_language_spells_it_otherwise():
    game = Guessing(game=WordleGame.with_words(answers=["cœurs"]), language="fr")
    assert game.guess("cœurs").diff["fields"]["status"] == "won"


def test_a_language_that_the_server_has_no_words_of_is_refused():
    assert "no words in that language" in refusal(Guessing, language="he").message
    assert Guessing(language="en-GB").fields["cols"] == 5


def test_a_client_cannot_give_the_deal():
    assert refusal(Guessing, deal={"language": "en", "letters": ["a"], "keys": ["a"]}).code == "bad_options"


def test_the_library_takes_a_language():
    game = Wordle("Árbol", language="es")
    assert game.guess("labor") == ("partial", "partial", "correct", "correct", "partial")
    game.guess("ARBOL")
    assert (game.result, game.answer) == ("won", "árbol")


def test_rounds_with_a_language_keep_the_contract():
    def choose(player):
        word = player.random.choice(["किताब", "नमस्ते", "कमल", "घर", "क", "1"])
        return player.random.choice([{"kind": "guess", "word": word}, {"kind": "type", "text": word}])

    options = {"words": ["किताब", "नमस्ते", "कमल"], "language": "hi", "known_words_only": True}
    assert check_game(WordleGame, options, choose=choose, rounds=2, steps=60).endings["won"]
