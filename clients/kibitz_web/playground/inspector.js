// What no player sees: the game's state. And its log, with every detail.

import { seatName } from "../app/format.js";
import { html } from "../app/preact.js";

/** Named values, each already written as JSON. @param {{values: Record<string, string>}} props */
export const Values = ({ values }) => html`<dl class="values">
  ${Object.entries(values).map(([name, text]) => html`<div key=${name}><dt>${name}</dt><dd>${text}</dd></div>`)}
</dl>`;

/** @param {{line: Json}} props */
function LogLine({ line: { event, text, ...details } }) {
  const more = Object.keys(details).length > 0 && html`<code>${JSON.stringify(details)}</code>`;
  return html`<li><code>${event}</code> ${text} ${more}</li>`;
}

/** @param {{inspected: Json}} props */
export function Inspector({ inspected: { room, boards } }) {
  const each = (/** @type {(board: Json) => Children} */ show) =>
    Object.entries(boards).map(
      ([name, board]) =>
        html`${room.mode === "race" && html`<h3><bdi>${seatName(room, name)}</bdi></h3>`}${show(board)}`,
    );
  const lines = (/** @type {Json} */ { log }) =>
    log.length
      ? html`<ol>${[...log].reverse().map((line) => html`<${LogLine} line=${line} />`)}</ol>`
      : html`<p>Nothing has been logged.</p>`;
  return html`
    <section aria-label="State" tabindex="0">
      <h2>State <small>round ${room.round} · ${room.phase}</small></h2>
      ${Object.keys(boards).length === 0 && html`<p>There is none until the round starts.</p>`}
      ${each(({ state }) => html`<${Values} values=${state} />`)}
    </section>
    <section aria-label="Log" tabindex="0"><h2>Log <small>latest first</small></h2>${each(lines)}</section>`;
}
