// Fields whose meaning is not known, as labelled values.

import { humanised } from "../../app/format.js";
import { html } from "../../app/preact.js";

const SHOWN_ELSEWHERE = "status winners elapsed_ms deadline actions rank rank_text rows cols".split(" ");

/** @param {unknown} value @returns {Children} */
function shown(value) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (value === null || value === "" || (Array.isArray(value) && !value.length)) return "–";
  if (Array.isArray(value)) return html`<ul>${value.map((item) => html`<li>${shown(item)}</li>`)}</ul>`;
  return typeof value === "object" ? pairs(Object.entries(value)) : String(value);
}

/** @param {[string, unknown][]} entries @returns {Children} */
const pairs = (entries) =>
  entries.length > 0 &&
  html`<dl class="facts">
    ${entries.map(([name, value]) => html`<div><dt>${humanised(name)}</dt><dd>${shown(value)}</dd></div>`)}
  </dl>`;

/** @param {{fields: Json, room: Json, all?: boolean}} props */
export function Facts({ fields, room, all }) {
  const elsewhere = room.seats[fields.turn] ? [...SHOWN_ELSEWHERE, "turn"] : SHOWN_ELSEWHERE;
  return pairs(Object.entries(fields).filter(([name]) => all || !elsewhere.includes(name)));
}
