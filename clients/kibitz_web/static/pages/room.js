// Works out how this browser enters a room: from a seat that it holds, its player's seat, an invite, or as a spectator.

import { useLoad, useRedraw } from "../app/hooks.js";
import { ignoring, ownPlayer } from "../app/player.js";
import { html } from "../app/preact.js";
import { spectatorWants } from "../app/preferences.js";
import { href } from "../app/router.js";
import { heldSeat, holdSeat, joinRoom } from "../app/seats.js";
import { client, site } from "../app/server.js";
import { Connection } from "../room/connection.js";
import { RoomPage } from "../room/room-page.js";
import { Loaded } from "../ui/states.js";

/**
 * `isNew` says that the token has only just been given, so that there is no use in asking for another.
 * @typedef {{seat?: Seat, isNew?: boolean, invitation?(onJoin: (seat?: Seat) => void): Children}} WayIn
 */

/** Takes the invite or token out of the address bar, where it would be copied as a watch link. @param {PageProps} props */
const tidyAddress = ({ id, params: { watch } }) => history.replaceState(null, "", href(`room/${id}`, { watch }));

/** A new token for the seat that the player or the site's user has here, if any. @param {PageProps} props */
async function claimSeat({ id, params: { invite } }) {
  // The site names its users, so an invite needs no form.
  if (site.server.accounts && invite) return joinRoom(id, invite);
  if (!site.server.accounts && !ownPlayer()) return undefined;
  return joinRoom(id).catch(ignoring("not_allowed", "unknown_room"));
}

/** @param {PageProps} props @returns {Promise<WayIn>} */
async function findWayIn(props) {
  const { id, params } = props;
  const { invite, seat, token } = params;
  if (params.watch) return {};
  // A link's token is kept only once it has opened the room, so a bad one never replaces a good one.
  if (token) return { seat: { room: id, seat, token }, isNew: true };
  // A seat keeps only so many tokens. Asking for one at each load would sign out the player's other devices.
  if (heldSeat(id)) return { seat: heldSeat(id) };
  const claimed = await claimSeat(props);
  if (claimed || !invite) return { seat: claimed, isNew: true };
  const [{ room }, { Invitation }] = await Promise.all([
    client.request("GET", `/api/rooms/${id}`),
    import("../room/invitation.js"),
  ]);
  if (room.mode === "crowd") return {};
  return { invitation: (onJoin) => html`<${Invitation} room=${room} invite=${invite} onJoin=${onJoin} />` };
}

/** @param {PageProps} props */
export default function RoomEntrance(props) {
  const { id, params } = props;
  const redraw = useRedraw();
  // Each link that is followed gives new `params`, also the very invite by which someone came before they left.
  const wayIn = useLoad(async () => {
    const way = await findWayIn(props);
    if (!way.invitation) tidyAddress(props);
    return way;
  }, [params]);

  /** @param {WayIn} way */
  const show = (way) => {
    const enter = (/** @type {Seat | undefined} */ seat) => {
      Object.assign(way, { seat, isNew: true, invitation: undefined });
      tidyAddress(props);
      redraw();
    };
    if (way.invitation) return way.invitation(enter);
    /** @param {boolean} wasOpen */
    const renew = async (wasOpen) => {
      if (way.isNew && !wasOpen) return null;
      // The invite is left out for someone whom the host has just removed.
      const claimed = await claimSeat(wasOpen ? { id, params: {} } : props);
      const { options, challenge, wordLink } = /** @type {Json} */ (way.seat);
      const seat = claimed && holdSeat({ options, challenge, wordLink, ...claimed });
      // With accounts, the token may have been that of whoever logged in before.
      if (wasOpen || !(seat || site.server.accounts)) return seat ?? null;
      enter(seat);
      return undefined;
    };
    const page = (/** @type {RoomProps} */ room) => html`<${RoomPage} ...${room} held=${way.seat} />`;
    return html`<${Connection} key=${way.seat?.token} id=${id} seat=${way.seat} wants=${spectatorWants} onEnter=${enter} renew=${renew} show=${page} />`;
  };
  return html`<${Loaded} from=${wayIn} show=${show} />`;
}
