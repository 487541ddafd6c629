import { drawn, range, seatName, timeText } from "../../app/format.js";
import { useAnnouncement, useRedraw } from "../../app/hooks.js";
import { toast } from "../../app/notices.js";
import { html, useEffect, useRef, useState } from "../../app/preact.js";
import { prefersCalm, usePreferences } from "../../app/preferences.js";
import { isFinished } from "../../kibitz.js";
import { ask } from "../../ui/ask.js";
import { CopyButton } from "../../ui/copy.js";
import { Elapsed, Outcome } from "../../ui/figures.js";
import { Icon } from "../../ui/icon.js";
import { Entry } from "./entry.js";
import { Keyboard } from "./keyboard.js";
import { colsOf, inCapitals, keyRowsOf, lettersOf, ROWS, rowOf, wordOf } from "./letters.js";
import { Drafts, draftsOf, Guessers } from "./partners.js";
import { spoken, Tiles } from "./tiles.js";
import { Typist } from "./typist.js";

export { Options } from "./options.js";
export { Thumbnail } from "./tiles.js";
export { HowToPlay, nextRound, refusals } from "./wording.js";

const GUESSES_BEFORE_PEEK = 4;
const TURN_MS = 1300;
const STILL_SECRET = "The word stays secret while others can still play it.";
const PRAISE = ["First try!", "Uncanny!", "Sharp!", "Well found!", "Got there!", "Just in time!"];

/** @param {Board} board */
export const hasProgress = (board) => board.fields.guesses > 0;

/** @param {Board} board */
export function progress(board) {
  const words = range(board.fields.guesses).map((row) => inCapitals(wordOf(board, row), board));
  return words.length ? `${words.length} of ${ROWS} guesses: ${words.join(", ")}` : "No guess yet";
}

/**
 * The result as text to share, which gives no letter away.
 * @param {Board} board @param {Json} room @param {boolean} colourBlind
 */
function emojiGrid(board, room, colourBlind) {
  const { status, guesses, hard, assisted, direction } = board.fields;
  /** @type {Record<string, string>} */
  const squares = colourBlind ? { correct: "🟧", partial: "🟦" } : { correct: "🟩", partial: "🟨" };
  const score = `${status === "won" ? guesses : "X"}/${ROWS}${hard ? "*" : ""}`;
  const lines = range(guesses).map((row) => {
    const line = rowOf(board, row).map((cell) => squares[cell?.status] ?? "⬛");
    // Squares have no direction of their own, so they are put in the order that the screen showed.
    return (direction === "rtl" ? line.reverse() : line).join("");
  });
  return [["Kibitz Wordle", room.daily, score, assisted && "(assisted)"].filter(Boolean).join(" "), "", ...lines].join(
    "\n",
  );
}

/** @param {ViewProps} props */
function Ending({ board, room, seat, restart }) {
  const { status, guesses, answer, assisted, elapsed_ms, language } = board.fields;
  const { colourBlind } = usePreferences();
  const word = html`<bdi class="wordle-answer" lang=${language}>${drawn(answer)}</bdi>`;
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
    ${!won && html`<p>${answer ? html`The word was ${word}.` : STILL_SECRET}</p>`}
    ${
      seat &&
      html`<div class="row">
        ${restart && html`<button class="button primary" onClick=${() => restart()}>Play again</button>`}
        <${CopyButton} text=${emojiGrid(board, room, colourBlind)} label="Share result" />
      </div>`
    }
  <//>`;
}

/** @param {ViewProps} props */
function Toolbar({ board, room, clock, move, restart, analysis }) {
  const [answer, setAnswer] = useState("");
  const { word_number, word_count, language, assisted } = board.fields;
  /** Whether this player knows that the answer has been shown, perhaps to a partner. */
  const knows = useRef(assisted);
  useEffect(() => {
    if (move && assisted && !knows.current) toast("A partner has seen the answer, so this will not count as a win.");
  }, [assisted]);
  const early = board.fields.guesses < GUESSES_BEFORE_PEEK;
  const peek = async () => {
    if (early) return toast("You can see the answer after four guesses.");
    const whose = Object.keys(room.seats).length > 1 ? " That goes for everyone in the room." : "";
    const text = `You can play on, but the game will not count as a win of your own.${whose}`;
    if (!(await ask({ title: "Show the answer?", text, yes: "Show it" }))) return;
    knows.current = true;
    setAnswer((await move?.({ kind: "peek" }))?.private?.answer ?? "");
  };
  useAnnouncement(answer && `The answer is ${answer}`);
  return html`<div class="wordle-toolbar">
    ${room.mode !== "race" && html`<span class="badge"><${Icon} name="clock" /><${Elapsed} clock=${clock} /></span>`}
    ${board.fields.hard && html`<span class="badge live">Hard</span>`}
    ${word_count > 1 && html`<span class="badge">Word ${word_number} of ${word_count}</span>`}
    <span class="wordle-gap" />
    ${analysis?.fields.answers_left && html`<span class="badge">Answers left: ${analysis.fields.answers_left}</span>`}
    ${
      answer
        ? html`<bdi class="badge wordle-answer" lang=${language} data-testid="answer">${drawn(answer)}</bdi>`
        : move &&
          !["race", "crowd"].includes(room.mode) &&
          html`<button
            class="button small"
            aria-disabled=${early}
            title=${early ? "After four guesses" : undefined}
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
  const { board, room, seat, move } = props;
  const { guesses, keys, guessed_by = [] } = board.fields;
  const ended = useEnded(board);
  const inCompany = room.mode === "coop" && (Object.keys(room.seats).length > 1 || guessed_by.length > 0);
  const drafts = inCompany && !isFinished(board) ? draftsOf(board, room) : {};
  // The current row shows this seat's draft. For a watcher it shows the first that there is.
  const inRow = seat ?? Object.keys(drafts)[0];
  const { [inRow]: rowDraft = "", ...otherDrafts } = drafts;
  const redraw = useRedraw();
  const [typist] = useState(() => new Typist(board, inCompany ? rowDraft : wordOf(board, guesses), redraw));
  Object.assign(typist, { board, move });
  useAnnouncement(guesses > 0 && `Guess ${guesses}: ${spoken(rowOf(board, guesses - 1), board)}`);

  const draft = move ? typist.letters : inCompany ? lettersOf(rowDraft, board) : undefined;
  const names = guessed_by.map((/** @type {string} */ by) => by && seatName(room, by));
  const sizes = { "--cols": colsOf(board), "--key-rows": keyRowsOf(board).length || 3 };
  return html`<div class="wordle" data-company=${inCompany} style=${sizes}>
    <${Toolbar} ...${props} />
    <div class="wordle-board">
      <${Tiles} board=${board} typist=${typist} draft=${draft} names=${names} />
      ${inCompany && html`<${Guessers} room=${room} seats=${[...guessed_by, rowDraft && !seat && inRow]} />`}
    </div>
    ${inCompany && !ended && html`<${Drafts} board=${board} room=${room} drafts=${otherDrafts} />`}
    ${
      ended
        ? html`<${Ending} ...${props} />`
        : keys && (seat ? html`<${Entry} board=${board} typist=${typist} />` : html`<${Keyboard} board=${board} />`)
    }
    ${!keys && html`<p class="masked">The letters stay hidden while others can still play this word.</p>`}
  </div>`;
}
