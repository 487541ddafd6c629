// The top of the generic view: whose turn it is and the clock, or how the game came out.

import { seatName, timeText } from "../../app/format.js";
import { useAnnouncement } from "../../app/hooks.js";
import { html } from "../../app/preact.js";
import { Elapsed, Outcome, Remaining } from "../../ui/figures.js";
import { Icon } from "../../ui/icon.js";
import { SeatBadge } from "../../ui/seat-badge.js";
import { conventionsOf, hasRunningClock } from "./conventions.js";
import { Prompt } from "./question.js";

const MOST_NAMED = 6;
const LIST = new Intl.ListFormat("en-GB");

/** @param {Json} room @param {Json} fields @param {string | null} seat */
function outcomeOf(room, { status, winners }, seat) {
  if (!winners) return { won: status === "won", title: { won: "Won!", lost: "Lost" }[String(status)] ?? "Round over" };
  if (!winners.length) return { won: false, title: "A draw" };
  if (winners.includes(seat)) return { won: true, title: "You win!" };
  const names = winners.map((/** @type {string} */ winner) => seatName(room, winner));
  const who = names.length > MOST_NAMED ? `${names.length} players` : LIST.format(names);
  return { won: !seat || room.seats[seat]?.plays === false, title: `${who} ${names.length > 1 ? "win" : "wins"}` };
}

/** @param {ViewProps} props */
export function Headline({ room, board: { fields }, hand, seat, clock }) {
  const { prompt } = conventionsOf(fields);
  const isOwn = Boolean(seat) && [fields.turn, hand?.fields.turn].includes(seat);
  const whose = isOwn ? "Your turn" : room.seats[fields.turn] && `${seatName(room, fields.turn)} to move`;
  const mover = room.last_moves?.at(-1)?.seat;
  useAnnouncement(whose);
  const timer = fields.deadline
    ? html`<${Remaining} clock=${clock} until=${fields.deadline} />`
    : html`<${Elapsed} clock=${clock} />`;
  // Beside a question, a clock that counts up would be taken for its time limit.
  const showsTimer = fields.deadline ? !hasRunningClock(fields) : !prompt;
  const state = whose ?? (fields.status === "ready" ? "Ready" : "In play");
  return html`<div class="generic-headline">
    ${showsTimer && html`<span class="badge generic-timer"><${Icon} name="clock" />${timer}</span>`}
    ${prompt ? html`<${Prompt} text=${prompt} />` : html`<h2 class=${isOwn ? "urgent" : ""}><bdi>${state}</bdi></h2>`}
    ${prompt && whose && html`<bdi class="badge ${isOwn ? "live" : ""}">${whose}</bdi>`}
    ${mover && html`<small>Last move: <${SeatBadge} room=${room} seat=${mover} /></small>`}
  </div>`;
}

/** @param {ViewProps} props */
export function Ending({ room, board: { fields }, seat, restart }) {
  const { prompt } = conventionsOf(fields);
  return html`<${Outcome} ...${outcomeOf(room, fields, seat)}>
      ${fields.elapsed_ms > 0 && html`<p>The game took ${timeText(fields.elapsed_ms)}.</p>`}
      ${restart && html`<button class="button primary" onClick=${() => restart()}>Play again</button>`}
    <//>
    ${prompt && html`<${Prompt} text=${prompt} />`}`;
}
