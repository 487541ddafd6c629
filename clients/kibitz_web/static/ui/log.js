import { html, useLayoutEffect, useRef } from "../app/preact.js";
import { prefersCalm } from "../app/preferences.js";
import { SeatBadge } from "./seat-badge.js";

const LINE_MS = 220;

/** A board's log. New lines appear one after another, and older ones stay put. @param {{log: Json[], room: Json}} props */
export function Log({ log, room }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const lines = useRef(/** @type {Map<Json, {key: number, delay: number}> | null} */ (null));
  const count = useRef(0);

  const known = lines.current;
  // A snapshot replaces every entry, and its lines are not news.
  const staggered = known && !prefersCalm() && (!known.size || log.some((entry) => known.has(entry)));
  let fresh = 0;
  const line = () => ({ key: count.current++, delay: staggered ? Math.min(fresh++, 8) * LINE_MS : -LINE_MS });
  lines.current = new Map(log.map((entry) => [entry, known?.get(entry) ?? line()]));

  useLayoutEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), [log]);
  return html`<div ref=${box} class="log" role="log" aria-label="Log" tabindex="0">
    ${[...lines.current].map(
      ([entry, { key, delay }]) =>
        html`<p key=${key} data-event=${entry.event} style=${{ animationDelay: `${delay}ms` }}>
          ${Object.hasOwn(room.seats, entry.by) && html`<${SeatBadge} room=${room} seat=${entry.by} />${" "}`}${entry.text}
        </p>`,
    )}
  </div>`;
}
