// Ways to show a number.

import { clockText } from "../app/format.js";
import { useAnnouncement, useTicker } from "../app/hooks.js";
import { html } from "../app/preact.js";

/** @param {{clock: Clock}} props */
export function Elapsed({ clock }) {
  useTicker(200);
  return html`<span role="timer" aria-label="Time">${clockText(clock.elapsed())}</span>`;
}

/** @param {{clock: Clock, until: number}} props */
export function Remaining({ clock, until }) {
  useTicker(200);
  const left = until - clock.now();
  return html`<span
    role="timer"
    aria-label="Time left"
    class=${left < 10_000 ? "urgent" : ""}
  >${clockText(left + 999)}</span>`;
}

/** Labelled values in a row. Those that are missing are left out. @param {{of: Json}} props */
export const Figures = ({ of }) => html`<dl class="figures">
  ${Object.entries(of).map(([label, value]) => value != null && html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}
</dl>`;

/** @param {{label: string, value: number, max: number, look: string}} props */
export const Bar = ({ label, value, max, look }) => html`<div class="bar ${look}">
  <div aria-hidden="true"><span>${label}</span><b>${value} <small>/ ${max}</small></b></div>
  <div class="track" role="meter" aria-label=${label} aria-valuenow=${value} aria-valuemin="0" aria-valuemax=${max}>
    <i style=${{ width: `${(100 * Math.max(0, value)) / max}%` }} />
  </div>
</div>`;

/** How a game came out. @param {{title: string, won?: boolean, children?: Children}} props */
export function Outcome({ title, won, children }) {
  useAnnouncement(title);
  return html`<section class="outcome ${won ? "won" : ""}"><h2>${title}</h2>${children}</section>`;
}
