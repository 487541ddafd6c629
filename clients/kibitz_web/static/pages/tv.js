import { useLoad } from "../app/hooks.js";
import { html, useRef } from "../app/preact.js";
import { client } from "../app/server.js";
import { Connection } from "../room/connection.js";
import { RoomPage } from "../room/room-page.js";
import { Loaded, Notice } from "../ui/states.js";

const REFRESH_MS = 3000;

/** The most watched game in play. The one on air stays until it is over or has fewer viewers. @param {Json[]} rooms @param {string} onAir */
function pickChannel(rooms, onAir) {
  const inPlay = rooms.filter((room) => room.status === "playing");
  const candidates = inPlay.length ? inPlay : rooms;
  const current = candidates.find((room) => room.id === onAir);
  return current && current.viewers >= candidates[0].viewers ? onAir : (candidates[0]?.id ?? "");
}

export default function Tv() {
  const onAir = useRef("");
  const tune = async () => {
    onAir.current = pickChannel((await client.rooms()).rooms, onAir.current);
    return onAir.current;
  };
  const page = (/** @type {RoomProps} */ room) => html`<${RoomPage} ...${room} onTv />`;
  const show = (/** @type {string} */ id) =>
    id
      ? html`<${Connection} key=${id} id=${id} show=${page} />`
      : html`<${Notice} title="Nothing is on" text="TV follows the most watched public game, and tunes in as soon as one starts." />`;
  return html`<${Loaded} from=${useLoad(tune, [], REFRESH_MS)} show=${show} />`;
}
