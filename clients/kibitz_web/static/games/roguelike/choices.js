// What the player can do today, and what they did last.

import { useKeys } from "../../app/hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../../app/preact.js";
import { Form, NumberField } from "../../ui/fields.js";

/** @type {Record<string, string>} */
const PROMPTS = { reward: "Book finished. Pick a reward.", offer: "Swap your stationery?" };
/** Longer than a double click, and shorter than it takes to read a new menu. */
const READING_MS = 500;

/** The choice that each event of the log shows to have been made. @type {Record<string, string>} */
const CHOSEN = {
  attack: "Attack",
  deflected: "Attack",
  sleep: "Sleep",
  flee: "Flee",
  review: "Review",
  guard: "Guard",
  right_answer: "the right answer",
  wrong_answer: "a wrong answer",
  rest: "Rest",
  enhanced: "Enhance",
  enhance_failed: "Enhance",
  offer: "Draw new stationery",
  take: "Take",
  keep: "Keep",
};
const BOOK_MOVES = ["hurt", "blocked", "forget", "shield", "fluency", "exercise", "question"];

/** @param {Json[]} log @returns {string | undefined} */
export function lastChoice(log) {
  const events = log.map(({ event }) => event).filter((event) => CHOSEN[event] || BOOK_MOVES.includes(event));
  const [before, last] = ["", "", ...events].slice(-2);
  // An attack is logged after the book's move, and so not at all if that move ended the book or the run.
  if (BOOK_MOVES.includes(last))
    return CHOSEN[["guard", "review", "wrong_answer"].includes(before) ? before : "attack"];
  return CHOSEN[last];
}

/** True for a moment after `menu` changes, so that a press meant for the old one is not taken. @param {string} menu */
function useUnread(menu) {
  const [read, setRead] = useState(menu);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setRead(menu), READING_MS);
    return () => clearTimeout(timer);
  }, [menu]);
  return read !== menu;
}

/** @param {{gives: string, costs: string}} props */
const Terms = ({ gives, costs }) => html`<span class="rogue-terms">
  <small><b>Gives</b> <span>${gives}</span></small> <small><b>Costs</b> <span>${costs}</span></small>
</span>`;

/** Without `move` it is the same menu, to read. @param {{fields: Json, move: Send | null, tally?: Tally, analysis?: Analysis}} props */
export function Choices({ fields, move, tally, analysis }) {
  const { actions, phase, question, choices = {} } = fields;
  const [sending, setSending] = useState(false);
  const busy = useUnread(actions.map((/** @type {Json} */ item) => item.action.kind).join()) || sending;
  const choose = async (/** @type {Json | undefined} */ item) => {
    if (busy || !item || !move || question) return;
    setSending(true);
    await move(item.action, { seen: true });
    setSending(false);
  };
  // On some layouts, such as AZERTY, the row of digits types other signs.
  useKeys(({ key, code, repeat }) => repeat || choose(actions[Number(code.match(/^Digit(\d)$/)?.[1] ?? key) - 1]));
  if (question) return html`<${Question} question=${question} terms=${choices.answer} move=${move} />`;

  const entry = (/** @type {Json} */ item, /** @type {number} */ index) => {
    const terms = choices[item.action.kind];
    // A label's brackets say less than the terms do. Old replays have no terms.
    const name = terms ? item.label.replace(/ \(.*\)$/, "") : item.label;
    const contents = html`<span>${move && html`<kbd aria-hidden="true">${index + 1}</kbd>`}${name}</span>${" "}
      ${terms && html`<${Terms} ...${terms} />`}`;
    const marks = { ...tally?.mark(item.action), ...analysis?.mark(item.action) };
    return move
      ? html`<button class="button" ...${marks} aria-keyshortcuts=${index + 1} aria-disabled=${busy} onClick=${() => choose(item)}>
        ${contents}
      </button>`
      : html`<div ...${marks}>${contents}</div>`;
  };
  return html`
    ${PROMPTS[phase] && html`<h2 class="rogue-prompt">${PROMPTS[phase]}</h2>`}
    <div class="rogue-choices" role="group" aria-label="Moves" data-phase=${phase}>${actions.map(entry)}</div>`;
}

/** @param {{question: Json, terms?: Json, move: Send | null}} props */
function Question({ question, terms, move }) {
  const [value, setValue] = useState(/** @type {number | undefined} */ (undefined));
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => box.current?.querySelector("input")?.focus(), []);
  const answer = async () => {
    if (!Number.isSafeInteger(value)) throw new Error("That number is too long. The answer has at most six digits.");
    await move?.({ kind: "answer", value }, { seen: true });
  };
  return html`<section ref=${box} class="card rogue-question">
    <div>
      <h2>${question.text} = ?</h2>
      ${terms && html`<${Terms} ...${terms} />`}
    </div>
    ${
      move &&
      html`<div class="code-form">
        <${Form} submit="Answer" onSubmit=${answer}>
          <${NumberField} label="Your answer" required step="1" inputmode="numeric" onChange=${setValue} />
        <//>
      </div>`
    }
  </section>`;
}
