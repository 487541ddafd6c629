// Each seat, and a spectator, as the ordinary page of the room in a frame of its own.

import { html, useState } from "../app/preact.js";
import { href } from "../app/router.js";
import { Values } from "./inspector.js";

/** @param {{name: string, notes: unknown[], src?: string, children?: Children}} props */
function Pane({ name, notes, src, children }) {
  const [connected, setConnected] = useState(true);
  const toggle = html`<button class="button small" onClick=${() => setConnected(!connected)}>
    ${connected ? "Disconnect" : "Connect"}
  </button>`;
  return html`<section class="pane" aria-label=${name}>
    <header><h2><bdi>${name}</bdi> <small>${notes.filter(Boolean).join(" · ")}</small></h2>${src && toggle}</header>
    <div class="pane-screen">
      ${src && connected && html`<iframe class="seat-frame" title=${name} src=${src} />`}
      ${src ? !connected && html`<p>Disconnected, as if the tab were closed.</p>` : children}
    </div>
  </section>`;
}

/** What a seat that has no frame is doing. @param {{seat: Json, hand?: Json}} props */
function Unplayable({ seat, hand }) {
  if (!seat.bot) return html`<p>Someone took this seat on another page.</p>`;
  const seen = Object.entries({ ...hand?.fields, ...(hand?.cells.length && { cells: hand.cells }) });
  return html`<p>A bot plays this seat.${seen.length > 0 && " Its private view:"}</p>
    <${Values} values=${Object.fromEntries(seen.map(([name, value]) => [name, JSON.stringify(value)]))} />`;
}

/** @param {{table: import("./table.js").Table, inspected: Json}} props */
export function Seats({ table, inspected: { room, hands } }) {
  const playable = Object.entries(room.seats).filter(([id]) => id in table.tokens);
  const others = Object.entries(room.seats).filter(([id]) => !(id in table.tokens));
  const pane = (/** @type {[string, Json]} */ [id, seat]) => {
    const token = table.tokens[id];
    const notes = [`seat ${id}`, id === room.host && "host", seat.role, seat.waiting && "waiting", seat.away && "away"];
    const src = token && `/${href(`room/${room.id}`, { seat: id, token })}`;
    return html`<${Pane} key=${id} name=${seat.name} notes=${notes} src=${src}>
      <${Unplayable} seat=${seat} hand=${hands[id]} />
    <//>`;
  };
  return html`
    ${playable.map(pane)}
    <${Pane} name="Spectator" notes=${[]} src="/${href(`room/${room.id}`)}" />
    ${others.map(pane)}`;
}
