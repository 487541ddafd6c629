// Holds a room's link open, and explains it when the link is not well.

import { useLoad, useRoom } from "../app/hooks.js";
import { loadMe } from "../app/player.js";
import { html, useEffect, useState } from "../app/preact.js";
import { PAUSED } from "../app/refusals.js";
import { dropSeat } from "../app/seats.js";
import { client, gameNamed } from "../app/server.js";
import { loadStyles } from "../app/styles.js";
import { loadView } from "../app/views.js";
import { Loaded, Loading, LogIn, Notice, Paused } from "../ui/states.js";

/**
 * `renew` is for a token that was refused. It gives a new one, or null, or undefined if it has entered the room anew.
 * @typedef {{id: string, seat?: Seat, wants?: {analysis?: boolean}, onEnter?(seat?: Seat): void, show(room: RoomProps): Children,
 *   renew?(wasOpen: boolean): Promise<Seat | null | undefined>}} ConnectionProps
 */

const CLOSED_HERE = 1000;
const SEAT_LOST = 4403;
const NO_ROOM = 4404;
const SEAT_TAKEN = 4409;

/** The links whose seat asked to leave. Their close code does not tell them from a removed seat's. @type {WeakSet<Room>} */
export const leavers = new WeakSet();

export const loadCompanyStyles = () => Promise.all(["styles/race.css", "styles/seats.css"].map(loadStyles));

/** @param {Json} room */
export async function loadParts({ game, mode, matched }) {
  const [module, company] = await Promise.all([
    loadView(gameNamed(game)),
    mode === "solo" ? undefined : import(`../${mode === "crowd" ? mode : matched ? "match" : "room"}/company.js`),
    mode === "solo" ? undefined : loadCompanyStyles(),
    matched && loadStyles("styles/match.css"),
    mode === "crowd" && loadStyles("crowd/crowd.css"),
  ]);
  return { module, company };
}

/** @param {ConnectionProps} props */
export function Connection(props) {
  // A fresh client, unlike one that resumes, takes the seat from whoever holds it.
  const [generation, setGeneration] = useState(0);
  return html`<${Link} key=${generation} ...${props} onReopen=${() => setGeneration(generation + 1)} />`;
}

/** @param {ConnectionProps & {onReopen(): void}} props */
function Link({ id, seat, wants, show, onEnter, renew, onReopen }) {
  const live = useRoom(() => (seat ? client.play(seat) : client.watch(id, wants)));
  const { view, closed } = live;
  const game = view && gameNamed(view.room.game);
  const parts = useLoad(async () => view && loadParts(view.room), [game?.name]);
  const left = leavers.has(live) && (closed?.code === SEAT_LOST || closed?.code === CLOSED_HERE);
  useEffect(() => {
    if (seat && (left || closed?.code === SEAT_LOST || closed?.code === NO_ROOM)) dropSeat(seat);
  }, [closed]);

  const [notice, setNotice] = useState("");
  useEffect(() => live.subscribe(({ type, text }) => type === "notice" && setNotice(text)), []);

  const refused = seat && !left && closed?.code === SEAT_LOST;
  const renewed = useLoad(async () => (refused && renew ? renew(Boolean(view)) : null), [refused]);

  // A dead key closes a spectator's link just as a site's refusal does. Asking who this is drops such a key.
  const [firstKey] = useState(client.playerKey);
  const turnedAway = !seat && closed?.code === SEAT_LOST;
  const checked = useLoad(async () => {
    if (!turnedAway) return null;
    if (client.playerKey) await loadMe();
    // A link that was open may have had other keys since its first. A new link shows whether the refusal stands.
    if (!view && client.playerKey === firstKey) return null;
    onReopen();
    return undefined;
  }, [turnedAway]);

  if (parts.error) throw parts.error;
  if (left && view?.room.matched)
    return html`<${/** @type {Json} */ (parts.value).company.Left} game=${game} onWatch=${() => onEnter?.()} />`;
  if (closed) {
    // A seat that is still the player's has been opened on their other devices, so it is taken back only on purpose.
    const ended = (/** @type {Seat | null} */ fresh) => html`<${Ended}
      closed=${fresh ? { code: SEAT_TAKEN } : closed}
      seated=${Boolean(seat)}
      left=${left}
      onWatch=${() => onEnter?.()}
      onReopen=${fresh ? () => onEnter?.(fresh) : onReopen}
    />`;
    if (!refused && !turnedAway) return ended(null);
    return html`<${Loaded} from=${refused ? renewed : checked} show=${ended} text="Opening the room…" />`;
  }
  if (view?.room.delay_ms && !Object.keys(view.room.seats).length)
    return html`<${Loading} text="This room is shown with a delay, and is catching up…" />`;
  const page = view && game && parts.value && show({ live, view, game, ...parts.value });
  if (!page && live.paused) return html`<${Paused} />`;
  const trouble = live.paused ? PAUSED : `Reconnecting…${seat ? " Your moves are kept." : ""}`;
  return html`
    <div role="status" class="link-state">
      ${live.state === "reconnecting" && html`<p class="reconnecting"><span class="spinner" />${trouble}</p>`}
      ${
        notice &&
        html`<p class="reconnecting from-operator">
          <span><b>From the operator: </b><bdi>${notice}</bdi></span>
          <button class="button small" onClick=${() => setNotice("")}>OK</button>
        </p>`
      }
    </div>
    ${page || html`<${Loading} text="Opening the room…" />`}`;
}

/** @param {{closed: import("../kibitz.js").Closed, seated: boolean, left: boolean, onWatch?(): void, onReopen(): void}} props */
function Ended({ closed, seated, left, onWatch, onReopen }) {
  const watch = html`<button class="button" onClick=${onWatch}>Just watch</button>`;
  const reopen = (/** @type {string} */ label) =>
    html`<button class="button primary" onClick=${onReopen}>${label}</button>`;
  if (closed.code === NO_ROOM) {
    return html`<${Notice}
      title="There is no such room"
      text="It was deleted or has expired, or the link was cut short."
    />`;
  }
  if (closed.code === SEAT_TAKEN) {
    return html`<${Notice}
      title="Your seat is open elsewhere"
      text="The game goes on in another tab or on another device."
    >
      ${reopen("Play here")}${watch}
    <//>`;
  }
  if (left) {
    return html`<${Notice} title="You left the room" text="To play here again, use the invite link or the code.">${watch}<//>`;
  }
  if (closed.code === SEAT_LOST) {
    return seated
      ? html`<${Notice}
        title="This seat is no longer yours"
        text="The host removed it, or gave it to another device."
      >${watch}<//>`
      : html`<${Notice} title="You may not watch this room" text="You may need to log in first."><${LogIn} /><//>`;
  }
  return html`<${Notice} title="The link has closed" text=${closed.message}>${reopen("Reconnect")}<//>`;
}
