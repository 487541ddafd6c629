// Works out how this browser enters a room: from a seat that it holds, by an invite, or as a spectator.

import { useLoad, useRedraw } from "../app/hooks.js";
import { html } from "../app/preact.js";
import { href } from "../app/router.js";
import { heldSeat } from "../app/seats.js";
import { client, site } from "../app/server.js";
import { Connection } from "../room/connection.js";
import { RoomPage } from "../room/room-page.js";
import { Loaded } from "../ui/states.js";

/** Takes the invite or token out of the address bar, where it would be copied as a watch link. @param {string} id */
const tidyAddress = (id) => history.replaceState(null, "", href(`room/${id}`));

/** @param {PageProps} props @returns {Promise<{seat?: Seat, invitation?(onJoin: (seat?: Seat) => void): Children}>} */
async function findWayIn({ id, params: { invite, seat, token } }) {
  // A link's token is kept only once it has opened the room, so a bad one never replaces a good one.
  if (token) return { seat: { room: id, seat, token } };
  // With accounts the site says whose seat it is. A stored token may be that of whoever logged in before.
  if (site.server.accounts) {
    const claim = client.join(id, invite);
    return { seat: await (invite ? claim : claim.catch(spectateIfRefused)) };
  }
  if (heldSeat(id) || !invite) return { seat: heldSeat(id) };
  const [{ room }, { Invitation }] = await Promise.all([
    client.request("GET", `/api/rooms/${id}`),
    import("../room/invitation.js"),
  ]);
  return { invitation: (onJoin) => html`<${Invitation} room=${room} invite=${invite} onJoin=${onJoin} />` };
}

/** @param {Json} error */
function spectateIfRefused(error) {
  if (error.code !== "not_allowed") throw error;
  return undefined;
}

/** @param {PageProps} props */
export default function RoomEntrance(props) {
  const { id, params } = props;
  const redraw = useRedraw();
  // Each link that is followed gives new `params`, also the very invite by which someone came before they left.
  const wayIn = useLoad(async () => {
    const way = await findWayIn(props);
    if (!way.invitation) tidyAddress(id);
    return way;
  }, [params]);

  /** @param {Awaited<ReturnType<typeof findWayIn>>} way */
  const show = (way) => {
    const enter = (/** @type {Seat | undefined} */ seat) => {
      Object.assign(way, { seat, invitation: undefined });
      tidyAddress(id);
      redraw();
    };
    if (way.invitation) return way.invitation(enter);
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
