// Plays any game from its fields, cells, log and actions.

import { html, useLayoutEffect, useRef, useState } from "../../app/preact.js";
import { isFinished } from "../../kibitz.js";
import { Choice } from "../../ui/fields.js";
import { Log } from "../../ui/log.js";
import { SchemaFields, variants } from "../../ui/schema-fields.js";
import { ActionForm, isTapped, kindsOf, linesOf, Menu, menuOf } from "./actions.js";
import { conventionsOf } from "./conventions.js";
import { useDrafts } from "./drafts.js";
import { Facts, factsOf } from "./facts.js";
import { Grid } from "./grid.js";
import { Ending, Headline } from "./headline.js";
import { shareOut, sizeOf } from "./places.js";
import { answersTo, Choices, Prompt } from "./question.js";
import { Standings } from "./standings.js";

const MOST_STANDINGS = 10;
/** @type {Board} */
const NO_HAND = { fields: {}, cells: new Map(), log: [] };

/** The room with the seats that have left it put back, since a game's fields may still name them. @param {Json} room */
function useWithLeavers(room) {
  const seats = useRef(/** @type {Json} */ ({})).current;
  for (const { seat, name } of room.results ?? []) seats[seat] ??= { name };
  return { ...room, seats: Object.assign(seats, room.seats) };
}

/** @param {ViewProps} props */
export function View(props) {
  const { game, board, hand = NO_HAND, seat, clock, move, tally } = props;
  const room = useWithLeavers(props.room);
  const [told, setTold] = useState(/** @type {Json | null} */ (null));
  const [tool, setTool] = useState("");
  /** @type {Send} */
  const send = async (action) => {
    const ack = (await move?.(action, { seen: Boolean(byMenu) })) ?? null;
    if (ack?.private) setTold(ack.private);
    return ack;
  };

  // A game with a menu is played from that alone. Any other is played from the schema of its actions.
  const byMenu = board.fields.actions || hand.fields.actions;
  const kinds = move && !byMenu ? kindsOf(game) : [];
  const tools = kinds.filter((kind) => isTapped(kind, board));
  const inUse = tools.find(({ name }) => name === tool) ?? tools[0];
  const labels = Object.fromEntries(tools.map(({ name, label }) => [name, label]));

  const [open, secret] = [board, hand].map((each) => (move ? menuOf(each, seat) : []));
  const drafts = useDrafts([...open, ...secret]);
  const [shared, own] = [conventionsOf(board.fields), conventionsOf(hand.fields)];
  const [answers, ownAnswers] = [answersTo(shared.choices, [...open, ...secret]), answersTo(own.choices, secret)];
  useLayoutEffect(() => {
    // Whoever scrolled down to the last answer, or to Next, must not miss the next question.
    if (move && shared.choices) scrollTo(0, 0);
  }, [shared.prompt]);
  const isElsewhere = (/** @type {Json} */ item) => !answers.includes(item) && !ownAnswers.includes(item);
  const items = shareOut(open.filter(isElsewhere), sizeOf(board), secret.filter(isElsewhere), sizeOf(hand));

  /** @param {Json} fields */
  const facts = (fields, names = factsOf(fields, room)) =>
    html`<${Facts} fields=${fields} names=${names} room=${room} seat=${seat} clock=${clock} />`;
  const menu = (/** @type {Json[]} */ list) =>
    html`<${Menu} game=${game} items=${list} drafts=${drafts} move=${send} tally=${tally} />`;
  const hasOwnGrid = sizeOf(hand).rows > 0;
  const hasSecrets = Boolean(
    hasOwnGrid || told || own.prompt || own.choices || items.underHand.length || factsOf(hand.fields, room).length,
  );
  const standings = shared.standings ?? own.standings ?? [];
  const over = isFinished(board);
  return html`<div class="generic" data-grids=${Number(sizeOf(board).rows > 0) + Number(hasOwnGrid)}>
    <section class="card stack generic-table">
      <${over ? Ending : Headline} ...${props} room=${room} />
      ${shared.choices && html`<${Choices} choices=${shared.choices} answers=${answers} move=${send} tally=${tally} />`}
      ${
        tools.length > 1 &&
        html`<${Choice} label="A click on the board" choices=${labels} value=${inUse.name} onChange=${setTool} />`
      }
      <${Grid}
        board=${board}
        label="Board"
        items=${inUse ? linesOf(inUse, board) : items.onBoard}
        kind=${inUse?.needs === "col,row" ? inUse.name : undefined}
        move=${send}
        tally=${tally}
        analysis=${props.analysis}
      />
      ${facts(board.fields)}
      ${menu(items.underBoard)}
      <div class="generic-forms">
        ${kinds.map(
          (kind) =>
            !tools.includes(kind) && html`<${ActionForm} key=${kind.name} game=${game} kind=${kind} move=${send} />`,
        )}
      </div>
    </section>
    ${
      hasSecrets &&
      html`<section class="card stack generic-hand" aria-label="Only you see this">
        <h2>Only you see this</h2>
        ${own.prompt && html`<${Prompt} text=${own.prompt} />`}
        ${own.choices && html`<${Choices} choices=${own.choices} answers=${ownAnswers} move=${send} />`}
        ${facts(hand.fields)}
        <${Grid} board=${hand} label="Your hand" items=${items.onHand} move=${send} />
        ${menu(items.underHand)}
        <div role="status" class="generic-told">${told && facts(told, Object.keys(told))}</div>
      </section>`
    }
    ${
      standings.length > 0 &&
      html`<${Standings} rows=${standings} room=${room} seat=${seat} most=${over ? Infinity : MOST_STANDINGS} />`
    }
    ${board.log.length > 0 && html`<${Log} log=${board.log} room=${room} />`}
  </div>`;
}

/** @param {{board: Board}} props */
export const Thumbnail = ({ board }) => html`<div class="generic-thumbnail">
  ${
    board.cells.size
      ? html`<${Grid} board=${board} label="Board" items=${[]} />`
      : html`<b>${board.fields.rank_text || board.fields.status}</b>`
  }
</div>`;

/** @param {Board | undefined} board @param {Board} [hand] */
const helpOf = (board, hand) => [board, hand].flatMap((each) => conventionsOf(each?.fields ?? {}).help ?? []);

/** @param {Board | undefined} board @param {Board} [hand] */
export const hasHelp = (board, hand) => helpOf(board, hand).length > 0;

/** @param {{board: Board | undefined, hand?: Board}} props */
export const HowToPlay = ({ board, hand }) =>
  helpOf(board, hand)
    .flatMap((help) => help.split(/\n\s*\n/))
    .map((paragraph) => html`<p dir="auto">${paragraph}</p>`);

/** @param {OptionsProps} props */
export function Options({ game, mode, value, onChange }) {
  const [schema] = variants(game.options);
  const refused = mode === "crowd" ? game.crowd_refuses : [];
  return html`<${SchemaFields}
    schema=${schema}
    root=${game.options}
    names=${Object.keys(schema.properties ?? {}).filter((name) => !refused.includes(name))}
    value=${value}
    onChange=${onChange}
  />`;
}
