// Plays any game from its fields, cells, log and actions.

import { seatName, timeText } from "../../app/format.js";
import { useAnnouncement } from "../../app/hooks.js";
import { html, useState } from "../../app/preact.js";
import { isFinished } from "../../kibitz.js";
import { Choice } from "../../ui/fields.js";
import { Elapsed, Outcome, Remaining } from "../../ui/figures.js";
import { Icon } from "../../ui/icon.js";
import { Log } from "../../ui/log.js";
import { SchemaFields, variants } from "../../ui/schema-fields.js";
import { SeatBadge } from "../../ui/seat-badge.js";
import { ActionForm, kindsOf, Menu, menuOf } from "./actions.js";
import { Facts } from "./facts.js";
import { Grid, isOnGrid, sizeOf } from "./grid.js";

/** @param {Json} room @param {Json} fields @param {string | null} seat */
function outcomeOf(room, { status, winners }, seat) {
  if (!winners) return { won: status === "won", title: { won: "Won!", lost: "Lost" }[String(status)] ?? "Round over" };
  if (!winners.length) return { won: false, title: "A draw" };
  if (winners.includes(seat)) return { won: true, title: "You win!" };
  const names = winners.map((/** @type {string} */ winner) => seatName(room, winner));
  return { won: !seat, title: `${names.join(" and ")} ${names.length > 1 ? "win" : "wins"}` };
}

/** @param {ViewProps} props */
function Headline({ room, board: { fields }, seat, clock }) {
  const whose =
    fields.turn === seat ? "Your turn" : room.seats[fields.turn] && `${seatName(room, fields.turn)} to move`;
  const mover = room.last_moves?.at(-1)?.seat;
  useAnnouncement(fields.turn && whose);
  return html`<div class="row apart">
    <h2 class=${fields.turn === seat ? "urgent" : ""}>
      <bdi>${whose ?? (fields.status === "ready" ? "Ready" : "In play")}</bdi>
    </h2>
    ${mover && html`<small>Last move: <${SeatBadge} room=${room} seat=${mover} /></small>`}
    <span class="badge">
      <${Icon} name="clock" />
      ${
        fields.deadline
          ? html`<${Remaining} clock=${clock} until=${fields.deadline} />`
          : html`<${Elapsed} clock=${clock} />`
      }
    </span>
  </div>`;
}

/** @param {ViewProps} props */
function Ending({ room, board: { fields }, seat, restart }) {
  return html`<${Outcome} ...${outcomeOf(room, fields, seat)}>
    ${fields.elapsed_ms > 0 && html`<p>The game took ${timeText(fields.elapsed_ms)}.</p>`}
    ${restart && html`<button class="button primary" onClick=${() => restart()}>Play again</button>`}
  <//>`;
}

/** @param {ViewProps} props */
export function View(props) {
  const { game, room, board, hand, seat, move } = props;
  const [told, setTold] = useState(/** @type {Json | null} */ (null));
  const [tool, setTool] = useState("");
  /** @type {Send} */
  const send = async (action) => {
    const ack = (await move?.(action, { seen: Boolean(byMenu) })) ?? null;
    if (ack?.private) setTold(ack.private);
    return ack;
  };

  // A game with a menu is played from that alone. Any other is played from the schema of its actions.
  const byMenu = board.fields.actions || hand?.fields.actions;
  const kinds = move && !byMenu ? kindsOf(game) : [];
  const tools = kinds.filter((kind) => kind.takesPlace && sizeOf(board).rows);
  const inUse = tools.find(({ name }) => name === tool) ?? tools[0];

  /** @param {Board} shown @param {string} label @param {string} [kind] */
  const contents = (shown, label, kind) => {
    const items = move ? menuOf(shown, seat) : [];
    const placed = items.filter((item) => isOnGrid(item, items, shown));
    return html`
      <${Grid} board=${shown} label=${label} items=${placed} kind=${kind} move=${send} />
      <${Facts} fields=${shown.fields} room=${room} />
      <${Menu} game=${game} items=${items.filter((item) => !placed.includes(item))} move=${send} />`;
  };
  const labels = Object.fromEntries(tools.map(({ name, label }) => [name, label]));
  return html`<div class="generic stack">
    <section class="card stack">
      ${isFinished(board) ? html`<${Ending} ...${props} />` : html`<${Headline} ...${props} />`}
      ${
        tools.length > 1 &&
        html`<${Choice} label="A click on the board" choices=${labels} value=${inUse.name} onChange=${setTool} />`
      }
      ${contents(board, "Board", inUse?.name)}
      <div class="generic-forms">
        ${kinds.map(
          (kind) =>
            !tools.includes(kind) && html`<${ActionForm} key=${kind.name} game=${game} kind=${kind} move=${send} />`,
        )}
      </div>
    </section>
    ${
      (hand || told) &&
      html`<section class="card stack" aria-label="Only you see this">
        <h2>Only you see this</h2>
        ${hand && contents(hand, "Your hand")}
        <div role="status" class="generic-told">${told && html`<${Facts} fields=${told} room=${room} all />`}</div>
      </section>`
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

/** @param {OptionsProps} props */
export function Options({ game, value, onChange }) {
  const [schema] = variants(game.options);
  return html`<${SchemaFields}
    schema=${schema}
    root=${game.options}
    names=${Object.keys(schema.properties ?? {})}
    value=${value}
    onChange=${onChange}
  />`;
}
