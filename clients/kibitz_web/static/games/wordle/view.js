import { range, timeText } from "../../app/format.js";
import { useAnnouncement, useKeys, useRedraw } from "../../app/hooks.js";
import { html, useEffect, useRef, useState } from "../../app/preact.js";
import { preferences, prefersCalm } from "../../app/preferences.js";
import { isFinished } from "../../kibitz.js";
import { CopyButton } from "../../ui/copy.js";
import { Switch } from "../../ui/fields.js";
import { Elapsed, Outcome } from "../../ui/figures.js";
import { Icon } from "../../ui/icon.js";
import { Keyboard } from "./keyboard.js";
import { rowOf, spoken, Tiles } from "./tiles.js";
import { ROWS, Typist } from "./typist.js";

export { Thumbnail } from "./tiles.js";

const GUESSES_BEFORE_PEEK = 4;
const TURN_MS = 1300;
const STILL_SECRET = "The word stays secret while others can still play it.";
const PRAISE = ["First try!", "Uncanny!", "Sharp!", "Well found!", "Got there!", "Just in time!"];

/** The result as text to share, which gives no letter away. @param {Board} board @param {Json} room */
function emojiGrid(board, room) {
  const { status, guesses, hard, assisted } = board.fields;
  /** @type {Record<string, string>} */
  const squares = preferences().colourBlind ? { correct: "🟧", partial: "🟦" } : { correct: "🟩", partial: "🟨" };
  const score = `${status === "won" ? guesses : "X"}/${ROWS}${hard ? "*" : ""}`;
  const lines = range(guesses).map((row) =>
    rowOf(board, row)
      .map((cell) => squares[cell?.status] ?? "⬛")
      .join(""),
  );
  return [["Kibitz Wordle", room.daily, score, assisted && "(assisted)"].filter(Boolean).join(" "), "", ...lines].join(
    "\n",
  );
}

/** @param {ViewProps} props */
function Ending({ board, room, seat, restart }) {
  const { status, guesses, answer, assisted, elapsed_ms } = board.fields;
  const won = status === "won";
  const title = won
    ? assisted
      ? "Solved, with a peek"
      : PRAISE[guesses - 1]
    : status === "lost"
      ? "Out of guesses"
      : "Round over";
  return html`<${Outcome} won=${won} title=${title}>
    ${won && html`<p>Solved in ${guesses} of ${ROWS}, in ${timeText(elapsed_ms ?? 0)}.</p>`}
    ${!won && html`<p>${answer ? html`The word was <b class="wordle-answer">${answer}</b>.` : STILL_SECRET}</p>`}
    ${
      seat &&
      html`<div class="row">
        ${restart && html`<button class="button primary" onClick=${() => restart()}>Play again</button>`}
        <${CopyButton} text=${emojiGrid(board, room)} label="Share result" />
      </div>`
    }
  <//>`;
}

/** @param {ViewProps} props */
function Toolbar({ board, room, clock, move, restart }) {
  const [answer, setAnswer] = useState("");
  const peek = async () => setAnswer((await move?.({ kind: "peek" }))?.private?.answer ?? "");
  const early = board.fields.guesses < GUESSES_BEFORE_PEEK;
  useAnnouncement(answer && `The answer is ${answer}`);
  return html`<div class="wordle-toolbar">
    ${room.mode !== "race" && html`<span class="badge"><${Icon} name="clock" /><${Elapsed} clock=${clock} /></span>`}
    ${board.fields.hard && html`<span class="badge live">Hard</span>`}
    <span class="wordle-gap" />
    ${
      answer
        ? html`<span class="badge wordle-answer" data-testid="answer">${answer}</span>`
        : move &&
          room.mode !== "race" &&
          html`<button
            class="button small"
            disabled=${early}
            title=${early ? "After four guesses" : "The game will not be ranked"}
            onClick=${peek}
          >Show Answer</button>`
    }
    ${
      restart &&
      html`<button class="button small" title="Start again with a new word" onClick=${() => restart()}>Replay</button>`
    }
  </div>`;
}

/**
 * Whether the game is over and its last tiles have turned, so that the ending does not give them away.
 * @param {Board} board
 */
function useEnded(board) {
  const finished = isFinished(board);
  const [turned, setTurned] = useState(finished);
  useEffect(() => {
    const timer = setTimeout(() => setTurned(finished), finished ? TURN_MS : 0);
    return () => clearTimeout(timer);
  }, [finished]);
  return finished && (turned || prefersCalm());
}

/** @param {ViewProps} props */
export function View(props) {
  const { board, seat, move } = props;
  const { guesses, keys } = board.fields;
  const ended = useEnded(board);
  const press = seat && ((/** @type {string} */ key) => typist.press(key));
  const redraw = useRedraw();
  const [typist] = useState(() => new Typist(board, redraw));
  Object.assign(typist, { board, move });
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  useAnnouncement(guesses > 0 && `Guess ${guesses}: ${spoken(rowOf(board, guesses - 1))}`);
  useKeys((event) => {
    const { key, repeat, target } = event;
    const submits = key === "Enter" && !repeat && !(/** @type {Element} */ (target).closest("button, a"));
    if (!move || !(submits || key === "Backspace" || /^\p{L}$/u.test(key))) return;
    event.preventDefault();
    // Typing takes the focus from whichever button had it, so that Enter submits the word.
    box.current?.focus({ preventScroll: true });
    typist.press(key);
  });
  return html`<div ref=${box} class="wordle" tabindex="-1">
    <${Toolbar} ...${props} />
    <${Tiles} board=${board} typist=${typist} />
    ${ended ? html`<${Ending} ...${props} />` : keys && html`<${Keyboard} marks=${keys} press=${press} />`}
    ${!keys && html`<p class="masked">The letters stay hidden while others can still play this word.</p>`}
  </div>`;
}

/** @param {OptionsProps} props */
export function Options({ value, onChange }) {
  const bound = (/** @type {string} */ name) => ({
    value: value[name],
    onChange: (/** @type {boolean} */ on) => onChange({ ...value, [name]: on }),
  });
  return html`
    <${Switch} label="Hard mode" hint="Every guess must use what earlier ones proved." ...${bound("hard")} />
    <${Switch} label="Real words only" hint="A guess must be in the dictionary." ...${bound("known_words_only")} />
    <p><a href="#/word">Set a word for a friend</a></p>`;
}
