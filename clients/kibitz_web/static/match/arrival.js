// A match before its start: waiting for everyone to come, and what follows if someone does not.

import { html, useLayoutEffect } from "../app/preact.js";
import { href, redirect } from "../app/router.js";
import { listed } from "../room/seating.js";
import { Remaining } from "../ui/figures.js";
import { NewStranger } from "./new-stranger.js";
import { keepTicket, tabTicket } from "./tab-ticket.js";

/** Someone who opens the room later than this after its match is no longer waiting for a game. */
const STILL_WAITING_MS = 120_000;

/** @param {RoomProps} props */
export function Arrival({ live, view: { room } }) {
  const awaited = Object.entries(room.seats).filter(([seat, { due_at }]) => due_at && seat !== live.you?.seat);
  const [, first] = awaited[0] ?? [];
  return html`<section class="card waiting arrival">
    <span class="spinner" />
    <h2>${live.you ? "Match found" : "Nearly time"}</h2>
    ${
      first &&
      html`<p>
        Waiting for ${listed(awaited.map(([, { name }]) => name))} to arrive:${" "}
        <${Remaining} clock=${live} until=${first.due_at} />
      </p>`
    }
  </section>`;
}

/** @param {RoomProps} props */
export function CalledOff(props) {
  const { live, view } = props;
  const { id, seats, absent = [] } = view.room;
  const wasAbsent = absent.includes(live.you?.seat ?? "");
  // Whoever left before the start has no seat, and so no name.
  const names = absent.flatMap((seat) => seats[seat]?.name ?? []);
  const news = names.length ? `${listed(names)} did not come.` : "A player left before the start.";
  useLayoutEffect(() => {
    const ticket = tabTicket();
    if (ticket?.room !== id) return;
    const waitsAgain = live.you && !wasAbsent && Date.now() - (ticket.matchedAt ?? 0) < STILL_WAITING_MS;
    keepTicket(waitsAgain ? { ...ticket, room: undefined, missed: news } : null);
    if (waitsAgain) redirect(href(`match/${ticket.game}`));
  }, []);
  return html`<section class="card waiting arrival">
    <h2>${wasAbsent ? "You missed this match" : "This match was called off"}</h2>
    <p role="status">${wasAbsent ? "It was called off before you arrived." : news} No rating has changed.</p>
    ${live.you && html`<${NewStranger} ...${props} look="primary" />`}
  </section>`;
}
