import { range } from "../../app/format.js";
import { html } from "../../app/preact.js";
import { isFinished } from "../../kibitz.js";
import { Choice } from "../../ui/fields.js";
import { Bar, Figures, Outcome } from "../../ui/figures.js";
import { Log } from "../../ui/log.js";
import { SeatBadge } from "../../ui/seat-badge.js";
import { Book, Student, Weapon } from "./cards.js";
import { Choices, lastChoice } from "./choices.js";

const STAGES = 10;

/** @type {Record<string, string>} */
const ENDINGS = {
  won: "All handed in!",
  hp: "Out of willpower",
  due_date: "The due date passed",
  term: "The term is over",
};

/** @param {{fields: Json}} props */
function Shelf({ fields: { stage, status } }) {
  const state = (/** @type {number} */ each) =>
    each < stage || status === "won" ? "done" : each === stage ? "open" : "";
  return html`<div class="rogue-shelf" aria-hidden="true">
    ${range(STAGES, 1).map((each) => html`<i class=${state(each)} />`)}
  </div>`;
}

/** @param {ViewProps} props */
function Ending({ board: { fields }, restart }) {
  const { cause, stage = fields.stage, days = fields.days_used, pages, peak_level } = fields.summary ?? {};
  return html`<${Outcome} won=${fields.status === "won"} title=${ENDINGS[cause] ?? "The run is over"}>
    <${Figures} of=${{
      Book: `${stage} of ${STAGES}`,
      Days: days,
      Pages: pages,
      "Best understanding": peak_level,
    }} />
    ${restart && html`<button class="button primary" onClick=${() => restart()}>Play again</button>`}
  <//>`;
}

/** @param {ViewProps} props */
export function View(props) {
  const { board, room, seat, move } = props;
  const { fields } = board;
  const { stage, days_used, term_days, player, weapon, book, offer, phase, notes = {} } = fields;
  const over = isFinished(board);
  const term = html`<div class="rogue-progress">
    <b>${stage === STAGES ? "Final exam" : `Book ${stage} of ${STAGES}`}</b>
    <${Shelf} fields=${fields} />
    <span data-testid="days"><b>Day ${days_used}</b> of ${term_days}</span>
  </div>`;
  if (!book) {
    return html`<div class="roguelike">
      ${term}
      <div class="card"><${Bar} label="Willpower" value=${player.hp} max=${player.max_hp} look="" /></div>
      ${over && html`<${Ending} ...${props} />`}
      <p class="masked">The books stay hidden while others can still play this run.</p>
    </div>`;
  }
  const workbook = html`<${Book} book=${book} fighting=${phase === "battle" && !over} note=${notes.book} />`;
  const student = html`<${Student} name=${seat ? "You" : "The student"} player=${player} weapon=${weapon} />`;
  const held = html`<${Weapon} weapon=${weapon} label="Stationery in hand" note=${notes.weapon} />`;
  const chooser = room.last_moves?.at(-1)?.seat;
  const chosen = lastChoice(board.log);
  return html`<div class="roguelike">
    ${term}
    ${over && html`<${Ending} ...${props} />`}
    <div class="rogue-desk" data-over=${over}>
      <div class="rogue-pair">
        ${offer ? html`<${Weapon} weapon=${offer} label="On offer" note=${notes.offer} />` : workbook}
        ${offer ? held : student}
      </div>
      ${
        !over &&
        html`<div class="rogue-menu">
          <${Choices} fields=${fields} move=${move} tally=${props.tally} analysis=${props.analysis} />
          ${chosen && (!move || room.mode === "coop") && html`<p class="rogue-chosen">Last choice: <b>${chosen}</b> ${chooser && html`<${SeatBadge} room=${room} seat=${chooser} />`}</p>`}
        </div>`
      }
    </div>
    <${Log} log=${board.log} room=${room} />
    ${offer ? student : held}
  </div>`;
}

export const HowToPlay = () => html`
  <p>Finish ten workbooks before the term ends. You lose if your Willpower runs out, or if a book falls due.</p>
  <ul>
    <li>Each day the book shows its next move, and you pick yours. Every choice says what it gives and costs.</li>
    <li><b>Focus</b> is how many pages an attack solves. <b>Sleep</b> is how much Willpower a night gives back.</li>
    <li>A book hits harder every day, and ever faster. Do not dawdle, and flee one that has grown too strong.</li>
    <li>A finished book gives <b>Understanding</b>, which raises Focus and Sleep. Spending it lowers them again.</li>
    <li><b>Stationery</b> adds to both. Enhance it, or draw for a rarer grade.</li>
  </ul>`;

/** @param {Board} board */
export const progress = ({ fields }) => `Book ${fields.stage} of ${STAGES}, day ${fields.days_used}`;

/** @type {Wording} */
export const refusals = {
  illegal_move: (message) => (message.startsWith("You cannot") ? "That choice has passed." : undefined),
};

/** @param {{board: Board}} props */
export const Thumbnail = ({ board: { fields } }) =>
  fields.player &&
  html`<div class="rogue-thumbnail">
    <b>Book ${fields.stage}</b>
    <${Shelf} fields=${fields} />
    <div class="bar">
      <div class="track"><i style=${{ width: `${(100 * fields.player.hp) / fields.player.max_hp}%` }} /></div>
    </div>
    <span>Day ${fields.days_used}</span>
  </div>`;

/** @param {OptionsProps} props */
export const Options = ({ value, onChange }) => html`<${Choice}
  label="Difficulty"
  choices=${{ easy: "Easy", normal: "Normal", hard: "Hard" }}
  hint="The term lasts ${{ easy: 365, hard: 60 }[String(value.difficulty)] ?? 100} days."
  value=${value.difficulty ?? "normal"}
  onChange=${(/** @type {string} */ difficulty) => onChange({ ...value, difficulty })}
/>`;
