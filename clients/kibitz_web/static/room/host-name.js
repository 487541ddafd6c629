import { seatName } from "../app/format.js";
import { ownName } from "../app/player.js";
import { html } from "../app/preact.js";
import { site } from "../app/server.js";
import { Form, NameField } from "../ui/fields.js";

/** One press on the home page makes a room without asking who its host is. @param {{live: Room, room: Json}} props */
export function HostName({ live, room }) {
  const name = seatName(room, room.host);
  if (name !== `Player ${room.host}` || site.server.accounts) return null;
  const rename = () => live.move({ kind: "room.rename", seat: room.host, name: ownName() ?? "" });
  return html`<section class="card">
    <${Form} submit="Use this name" look="" onSubmit=${rename}><${NameField} hint="The others see you as ${name}." /><//>
  </section>`;
}
