// A view's other fields: those with a value for each seat as one table, and the rest as labelled values.

import { clockText, humanised, seatName, timeText } from "../../app/format.js";
import { html } from "../../app/preact.js";
import { Remaining } from "../../ui/figures.js";
import { conventionsOf, hasRunningClock, isBySeat, isDict } from "./conventions.js";

const SHOWN_ELSEWHERE = "status winners elapsed_ms deadline actions rank rank_text rows cols".split(" ");

/** @param {string} name */
const labelOf = (name) => (name === "left_ms" ? "Time left" : humanised(name.replace(/_ms$/, "")));

/** @param {unknown} value @param {string} name Its field's. @param {Json} room @returns {Children} */
function shown(value, name, room) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number" && name === "left_ms") return clockText(value + 999);
  if (typeof value === "number" && name.endsWith("_ms")) return value < 60_000 ? timeText(value) : clockText(value);
  if (value == null || value === "" || (typeof value === "object" && !Object.keys(value).length)) return "–";
  if (Array.isArray(value)) return html`<ul>${value.map((item) => html`<li>${shown(item, name, room)}</li>`)}</ul>`;
  if (!isDict(value)) return String(value);
  const bySeat = isBySeat(value, room);
  return pairs(
    Object.entries(value).map(([key, item]) => [
      bySeat ? seatName(room, key) : labelOf(key),
      shown(item, name.endsWith("_ms") ? name : key, room),
    ]),
  );
}

/** @param {[string, Children][]} entries @returns {Children} */
const pairs = (entries) =>
  entries.length > 0 &&
  html`<dl class="facts">${entries.map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>`;

/** The names of the fields that no other part of the page shows. @param {Json} fields @param {Json} room */
export function factsOf(fields, room) {
  const elsewhere = [...SHOWN_ELSEWHERE, ...Object.keys(conventionsOf(fields)), room.seats[fields.turn] && "turn"];
  return Object.keys(fields).filter((name) => !elsewhere.includes(name));
}

/** @typedef {{fields: Json, names: string[], room: Json, seat: string | null, clock: Clock}} FactsProps */

/** @param {FactsProps} props */
function SeatTable({ fields, names, room, seat: own, clock }) {
  const seats = [...new Set(names.flatMap((name) => Object.keys(fields[name])))];
  const value = (/** @type {string} */ seat, /** @type {string} */ name) =>
    name === "left_ms" && seat === fields.turn && hasRunningClock(fields)
      ? html`<${Remaining} clock=${clock} until=${fields.deadline} />`
      : shown(fields[name][seat], name, room);
  return html`<table class="generic-seats" aria-label="Each player">
    <thead><tr><th><span class="unseen">Name</span></th>${names.map((name) => html`<th>${labelOf(name)}</th>`)}</tr></thead>
    <tbody>
      ${seats.map(
        (seat) => html`<tr key=${seat} data-to-move=${seat === fields.turn}>
          <th scope="row"><bdi>${seatName(room, seat)}</bdi>${seat === own && html`<small> (you)</small>`}</th>
          ${names.map((name) => html`<td>${value(seat, name)}</td>`)}
        </tr>`,
      )}
    </tbody>
  </table>`;
}

/** @param {FactsProps} props */
export function Facts(props) {
  const { fields, names, room } = props;
  const bySeat = names.filter((name) => isBySeat(fields[name], room));
  const others = names.filter((name) => !bySeat.includes(name));
  return (
    names.length > 0 &&
    html`<div class="generic-facts">
      ${bySeat.length > 0 && html`<${SeatTable} ...${props} names=${bySeat} />`}
      ${pairs(others.map((name) => [labelOf(name), shown(fields[name], name, room)]))}
    </div>`
  );
}
