// Takes the host's list, and shows what the server's reader makes of it.

import { counted } from "../../app/format.js";
import { html, useId, useLayoutEffect, useRef, useState } from "../../app/preact.js";
import { inPlainWords } from "../../app/refusals.js";
import { client } from "../../app/server.js";
import { recall, remember } from "../../app/storage.js";
import { FileButton } from "../../ui/file-button.js";
import { LanguageField } from "./language-field.js";
import { useSettled } from "./settled.js";

/** More than the server takes, so that it says why, and little enough to show in a text box. */
const MOST_FILE_BYTES = 800_000;
/** A text that has not been read yet may be sent as it is, if it surely fits in a socket's message. */
const SHORT_TEXT = 2_000;

const LONGEST_DRAFT = 50_000;

/**
 * What the editor opens with: the list that these options have, or else the last that was edited in this browser.
 * @param {Json} options @returns {Json}
 */
function firstDraft({ words, language }) {
  const last = { text: "", struck: [], ...recall("word-list") };
  if (!words.length) return last;
  // The draft of the same list also has the lines that were skipped or struck.
  const same = String(words) === String(recall("word-list").words);
  return same ? { ...last, language } : { text: [words].flat().join("\n"), struck: [], language };
}

/** @param {OptionsProps} props */
export default function OwnWords({ game, value, onChange }) {
  const id = useId();
  const area = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const [first] = useState(() => firstDraft(value));
  const [reopened] = useState(value.words.length > 0);
  const [text, setText] = useState(/** @type {string} */ (first.text));
  const [struck, setStruck] = useState(/** @type {string[]} */ (first.struck));
  const [language, setLanguage] = useState(/** @type {string | undefined} */ (first.language));
  const read = async () => (text.trim() ? client.preview(game.name, { words: text, language }) : undefined);
  const { value: list, error, retry } = useSettled(read, [text, language]);
  /** @type {string[] | undefined} */
  const kept = list?.words.filter((/** @type {string} */ word) => !struck.includes(word));
  const problem = error ? inPlainWords(error) : kept?.length === 0 ? "Every word is struck out." : "";
  const needsLanguage = !language && kept?.some((word) => /[^a-z]/.test(word));

  useLayoutEffect(() => {
    const words = kept ?? text;
    onChange({ ...value, words, language });
    const stillStruck = struck.filter((word) => !list || list.words.includes(word));
    if (text.length <= LONGEST_DRAFT) remember("word-list", { text, struck: stillStruck, language, words });
  }, [text, list, struck, language]);
  useLayoutEffect(() => {
    const unread = !list && (text.length > SHORT_TEXT || (text && struck.length));
    const wait = unread ? "The list is still being read. Try again in a moment." : "";
    // The browser's bubble is narrow, and would cover the reason with a copy of it.
    area.current?.setCustomValidity(problem ? "This list cannot be used yet." : wait);
  });
  const open = async (/** @type {File} */ file) => setText(await file.slice(0, MOST_FILE_BYTES).text());
  const chip = (/** @type {string} */ word) => {
    const isKept = !struck.includes(word);
    const toggle = () => setStruck(isKept ? [...struck, word] : struck.filter((other) => other !== word));
    return html`<label key=${word}>
      <input type="checkbox" checked=${isKept} onChange=${toggle} /><bdi>${word}</bdi>
    </label>`;
  };

  return html`<${LanguageField}
      game=${game}
      none="Not chosen"
      value=${language}
      onChange=${setLanguage}
    />
    <div class="field">
      <label for=${id}>Your words</label>
      <textarea
        ref=${area}
        id=${id}
        rows="5"
        dir="auto"
        required
        spellcheck=${false}
        autocapitalize="none"
        aria-describedby="${id}-hint"
        value=${text}
        onInput=${(/** @type {FieldEvent} */ event) => setText(event.currentTarget.value)}
      />
      <small id="${id}-hint">
        Up to 500 words of 2 to 10 letters: one on each line, or all on one line. Numbering and further columns are
        left out. A phrase, such as “el perro”, is skipped.
      </small>
      <${FileButton} onFile=${open} />
    </div>
    ${problem && html`<p class="problem" role="alert">${problem}</p>`}
    ${error && error.code !== "bad_options" && html`<button type="button" class="button" onClick=${retry}>Read the list again</button>`}
    ${needsLanguage && html`<p class="warning">Choose the language above, so that players get its keys and its spelling rules.</p>`}
    ${
      list &&
      html`<fieldset class="field wordle-preview">
        <legend aria-live="polite">${counted(kept?.length ?? 0, "word")} to play</legend>
        <div>${list.words.map(chip)}</div>
        <small>Untick any that you do not want, such as a title.</small>
        ${reopened && html`<small>The list will start afresh, so words that were played can come again.</small>`}
        ${list.notes.map((/** @type {string} */ note) => html`<small>${note}</small>`)}
      </fieldset>`
    }`;
}
