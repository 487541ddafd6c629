import { useAnnouncement, useTicker } from "../app/hooks.js";
import { html } from "../app/preact.js";
import { Elapsed, Remaining } from "../ui/figures.js";
import { Icon } from "../ui/icon.js";

/** @param {{live: Room, room: Json}} props */
export function Countdown({ live, room }) {
  useTicker(100);
  const seconds = Math.ceil((room.starts_at - live.now()) / 1000);
  const text = seconds > 0 ? String(seconds) : "Go!";
  useAnnouncement(text);
  return html`<section class="countdown"><h2>Get ready</h2><b key=${text}>${text}</b></section>`;
}

/** @param {{live: Room, room: Json}} props */
export function RaceClock({ live, room }) {
  const round = { elapsed: () => live.now() - room.starts_at };
  return html`<span class="badge race-clock">
    <${Icon} name="clock" />
    ${room.ends_at ? html`<${Remaining} clock=${live} until=${room.ends_at} />` : html`<${Elapsed} clock=${round} />`}
  </span>`;
}
