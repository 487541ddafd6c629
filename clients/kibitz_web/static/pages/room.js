// Works out how this browser enters a room: from a seat that it holds, by an invite, or as a spectator.

import { seatName } from "../app/format.js";
import { useLoad, useRedraw } from "../app/hooks.js";
import { html, useState } from "../app/preact.js";
import { inPlainWords } from "../app/refusals.js";
import { href } from "../app/router.js";
import { heldSeat, holdSeat, ownName } from "../app/seats.js";
import { client, gameNamed, site } from "../app/server.js";
import { Connection } from "../room/connection.js";
import { RoomPage } from "../room/room-page.js";
import { Form, NameField } from "../ui/fields.js";
import { Heading, Loaded, Notice } from "../ui/states.js";

/** How often someone who waits at a locked room looks again. */
const LOCKED_MS = 3000;

/** @param {string} id @returns {Promise<Json>} */
const roomNamed = async (id) => (await client.request("GET", `/api/rooms/${id}`)).room;

/** Takes the invite or token out of the address bar, where it would be copied as a watch link. @param {string} id */
const tidyAddress = (id) => history.replaceState(null, "", href(`room/${id}`));

/** @param {PageProps} props @returns {Promise<{seat?: Seat, invitedTo?: Json}>} */
async function findWayIn({ id, params: { invite, seat, token } }) {
  // A link's token is kept only once it has opened the room, so a bad one never replaces a good one.
  if (token) return { seat: { room: id, seat, token } };
  // With accounts the site says whose seat it is. A stored token may be that of whoever logged in before.
  if (site.server.accounts) {
    const claim = client.join(id, invite);
    return { seat: await (invite ? claim : claim.catch(spectateIfRefused)) };
  }
  if (heldSeat(id) || !invite) return { seat: heldSeat(id) };
  return { invitedTo: await roomNamed(id) };
}

/** @param {Json} error */
function spectateIfRefused(error) {
  if (error.code !== "not_allowed") throw error;
  return undefined;
}

/** @param {{room: Json, invite: string, onJoin(seat?: Seat): void}} props */
function Invitation({ room: first, invite, onJoin }) {
  const room =
    useLoad(async () => (first.locked ? roomNamed(first.id) : first), [], first.locked && LOCKED_MS).value ?? first;
  const [full, setFull] = useState(room.mode === "solo" ? "It is a game for one." : "");
  const join = () =>
    client.join(room.id, invite, { name: ownName() }).then(
      (seat) => onJoin(holdSeat(seat)),
      (error) => (error.code === "room_full" ? setFull(inPlainWords(error)) : Promise.reject(error)),
    );
  const watch = html`<button type="button" class="button" onClick=${() => onJoin()}>Just watch</button>`;
  if (room.locked) {
    return html`<${Notice} title="This room is locked" text="Ask the host to unlock it. This page will notice.">${watch}<//>`;
  }
  if (full) return html`<${Notice} title="This room is full" text=${full}>${watch}<//>`;
  return html`<div class="narrow">
    <${Heading} title="Join ${gameNamed(room.game).title}">
      <bdi>${seatName(room, room.host)}</bdi> has invited you to ${room.mode === "race" ? "race" : "play"}.
    <//>
    <div class="card"><${Form} submit="Join" onSubmit=${join} beside=${watch}><${NameField} /><//></div>
    <small>Lost a seat that you had here? Ask the host for its code, and <a href="#/join">type that</a>.</small>
  </div>`;
}

/** @param {PageProps} props */
export default function RoomEntrance(props) {
  const { id, params } = props;
  const redraw = useRedraw();
  const wayIn = useLoad(async () => {
    const way = await findWayIn(props);
    if (!way.invitedTo) tidyAddress(id);
    return way;
  }, [params.invite, params.token]);

  /** @param {Awaited<ReturnType<typeof findWayIn>>} way */
  const show = (way) => {
    const enter = (/** @type {Seat | undefined} */ seat) => {
      Object.assign(way, { seat, invitedTo: undefined });
      tidyAddress(id);
      redraw();
    };
    if (way.invitedTo) return html`<${Invitation} room=${way.invitedTo} invite=${params.invite} onJoin=${enter} />`;
    const page = (/** @type {RoomProps} */ room) => html`<${RoomPage} ...${room} held=${way.seat} />`;
    return html`<${Connection}
      key=${way.seat?.token}
      id=${id}
      seat=${way.seat}
      onWatch=${() => enter(undefined)}
      show=${page}
    />`;
  };
  return html`<${Loaded} from=${wayIn} show=${show} />`;
}
