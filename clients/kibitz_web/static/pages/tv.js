import { useLoad } from "../app/hooks.js";
import { html, useRef } from "../app/preact.js";
import { spectatorWants } from "../app/preferences.js";
import { liveRooms } from "../app/server.js";
import { Connection } from "../room/connection.js";
import { RoomPage } from "../room/room-page.js";
import { LiveRooms } from "../ui/room-list.js";
import { Loaded, Notice } from "../ui/states.js";

const REFRESH_MS = 3000;
const STILL_MS = 20_000;
const MOST_OTHERS = 5;
const OFF_AIR = "TV follows the most watched public game, and tunes in as soon as one starts.";

/**
 * The most watched game in which someone is moving. The one on air stays until it is still or has fewer viewers.
 * @param {Json[]} rooms @param {string} onAir
 */
function pickChannel(rooms, onAir) {
  // Stillness is measured from the latest move anywhere, so this device's clock does not matter.
  const latest = Math.max(...rooms.map((room) => room.moved_at ?? 0));
  const moving = rooms.filter((room) => latest - (room.moved_at ?? 0) < STILL_MS);
  const playing = moving.filter((room) => room.status === "playing");
  const candidates = playing.length ? playing : moving;
  const current = candidates.find((room) => room.id === onAir);
  return current && current.viewers >= candidates[0].viewers ? onAir : (candidates[0]?.id ?? "");
}

/** @param {{id: string, rooms: Json[]}} channel @param {boolean} showsChat */
function show({ id, rooms }, showsChat) {
  if (!id) return html`<${Notice} title="Nothing is on" text=${OFF_AIR} />`;
  const others = rooms.filter((room) => room.id !== id).slice(0, MOST_OTHERS);
  const page = (/** @type {RoomProps} */ room) => html`<${RoomPage} ...${room} onTv showsChat=${showsChat}>
    ${others.length > 0 && html`<section class="stack"><h2>Also live</h2><${LiveRooms} rooms=${others} /></section>`}
  <//>`;
  return html`<${Connection} key=${id} id=${id} wants=${spectatorWants} show=${page} />`;
}

/** @param {PageProps} props */
export default function Tv({ params }) {
  const onAir = useRef("");
  const tune = async () => {
    const rooms = await liveRooms();
    onAir.current = pickChannel(rooms, onAir.current);
    return { id: onAir.current, rooms };
  };
  return html`<${Loaded} from=${useLoad(tune, [], REFRESH_MS)} show=${(/** @type {{id: string, rooms: Json[]}} */ channel) => show(channel, params.chat === "1")} />`;
}
