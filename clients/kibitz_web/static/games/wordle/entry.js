// The ways to enter a word: the screen's keys, a real keyboard, and the device's own with its input methods.

import { useKeys } from "../../app/hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../../app/preact.js";
import { Keyboard, keepFocus } from "./keyboard.js";
import { colsOf, keyRowsOf } from "./letters.js";

/** Whether the player last chose the device's keyboard. It lasts from round to round. */
let choseOwnKeyboard = false;

/** @param {{board: Board, typist: import("./typist.js").Typist}} props */
export function Entry({ board, typist }) {
  const hasKeys = keyRowsOf(board).length > 0;
  const [chosen, setChosen] = useState(choseOwnKeyboard);
  const own = chosen || !hasKeys;
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  // Accents and input methods compose only in a text field, so there is one even while it is out of sight.
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const focus = () => input.current?.focus({ preventScroll: !own });
  useLayoutEffect(() => {
    const unclaimed = document.activeElement?.matches("body, main");
    if (unclaimed && matchMedia("(pointer: fine)").matches) input.current?.focus({ preventScroll: true });
  }, []);

  useKeys((event) => {
    const { key, repeat, target } = event;
    const submits = key === "Enter" && !repeat && !(/** @type {Element} */ (target).closest("button, a, summary"));
    const types = submits || key === "Backspace" || /^[\p{L}\p{M}]$/u.test(key);
    // Typing takes the focus from whichever button had it, so that Enter submits the word.
    if (types || key === "Dead" || key === "Process") focus();
    if (!types) return;
    event.preventDefault();
    typist.press(key);
  });
  const tap = (/** @type {string} */ key, /** @type {MouseEvent} */ { detail: clicks }) => {
    // So does a key on the screen, unless it was itself pressed from the real keyboard.
    if (clicks && !box.current?.contains(document.activeElement)) box.current?.focus({ preventScroll: true });
    typist.press(key);
  };
  const read = (/** @type {FieldEvent & {isComposing?: boolean}} */ event) =>
    typist.edit(event.currentTarget.value, { asTyped: own || Boolean(event.isComposing) });
  const guard = (/** @type {KeyboardEvent} */ event) => {
    const movesUnseenCaret = !own && /^(Arrow(Left|Right|Up)|Home)$/.test(event.key);
    if (movesUnseenCaret || (event.key === "Enter" && event.repeat)) event.preventDefault();
  };
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    typist.enter();
  };
  const swap = () => {
    choseOwnKeyboard = !own;
    setChosen(!own);
    typist.edit(typist.text);
    // A phone opens its keyboard only for a focus that comes during the tap, so this cannot wait for the redraw.
    input.current?.setAttribute("inputmode", own ? "none" : "text");
    input.current?.blur();
    (own ? box : input).current?.focus({ preventScroll: own });
  };

  return html`<div ref=${box} class="wordle-entry" data-own=${own} tabindex="-1">
    <form class=${own ? "field" : "unseen"} onSubmit=${submit}>
      <input
        ref=${input}
        aria-label="Your guess"
        placeholder="${colsOf(board)} letters"
        lang=${board.fields.language}
        dir=${own && typist.text ? board.fields.direction : undefined}
        inputmode=${own ? "text" : "none"}
        tabindex=${own ? 0 : -1}
        enterkeyhint="go"
        autocomplete="off"
        autocapitalize="none"
        autocorrect=${false}
        spellcheck=${false}
        maxlength="60"
        value=${typist.text}
        onInput=${read}
        oncompositionend=${read}
        onKeyDown=${guard}
      />
      ${own && html`<button class="button primary" onMouseDown=${keepFocus}>Enter</button>`}
    </form>
    <${Keyboard} board=${board} press=${own ? undefined : tap} />
    ${
      hasKeys &&
      html`<button class="wordle-swap" onClick=${swap}>${own ? "Use the keys on the screen" : "Other letters"}</button>`
    }
  </div>`;
}
