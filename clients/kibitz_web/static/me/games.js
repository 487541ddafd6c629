import { agoText, modeText } from "../app/format.js";
import { isPast, loadOwnRooms, withHeldSeats } from "../app/own-rooms.js";
import { html, useState } from "../app/preact.js";
import { href } from "../app/router.js";
import { gameNamed } from "../app/server.js";
import { BusyButton } from "../ui/busy-button.js";
import { Icon } from "../ui/icon.js";
import { kindOf, UnfinishedList, unfinished } from "../ui/own-games.js";

/** In a race of many, a later place is no defeat. @param {Json} game */
function verdictOf({ place, mode, others }) {
  if (!place) return "";
  return place === 1 ? "Won" : mode === "race" && others.length > 1 ? `Place ${place}` : "Lost";
}

/** @param {{game: Json}} props */
function PastGame({ game }) {
  const { room, round, seat, progress, others = [], at } = game;
  const { title } = gameNamed(game.game);
  const outcome = seat ? [verdictOf(game), progress].filter(Boolean).join(" · ") || "Finished" : "You left";
  const details = [modeText(kindOf(game)), outcome, others.length > 0 && `with ${others.join(", ")}`];
  return html`<li>
    <a href=${href(`room/${room}`)}><b>${title}</b><small><bdi>${details.filter(Boolean).join(" · ")}</bdi></small></a>
    ${at && html`<time>${agoText(at)}</time>`}
    <a class="button bare" aria-label="Replay of ${title}, ${outcome}" href=${href(`replay/${room}`, { round })}>
      <${Icon} name="play" />
    </a>
  </li>`;
}

/**
 * Unfinished games, then `children`, then past games.
 * @param {{first: {rooms: Json[], cursor?: string}, children: Children}} props
 */
export function Games({ first, children }) {
  const [{ rooms, cursor }, setListed] = useState(first);
  const more = async () => {
    const next = await loadOwnRooms(cursor);
    setListed({ rooms: [...rooms, ...next.rooms], cursor: next.cursor });
  };
  const seats = withHeldSeats(rooms);
  const [open, past] = [unfinished(seats), seats.filter((seat) => seat.over)];
  const moreButton = cursor && html`<div class="row"><${BusyButton} onClick=${more}>Show more<//></div>`;
  // The server lists unfinished games first, so the next page continues those until a past one has come.
  const reachesPast = rooms.some(isPast);
  return html`
    ${!seats.length && html`<p class="empty">No games yet. <a href="#/">Pick one</a>, and it will be here.</p>`}
    ${
      open.length > 0 &&
      html`<section class="stack"><h2>Carry on</h2><${UnfinishedList} seats=${open} />${!reachesPast && moreButton}</section>`
    }
    ${children}
    ${
      past.length > 0 &&
      html`<section class="card stack">
        <h2>Past games</h2>
        <ul class="past-games" aria-label="Past games">
          ${past.map((game) => html`<${PastGame} key=${game.room} game=${game} />`)}
        </ul>
        ${reachesPast && moreButton}
      </section>`
    }`;
}
