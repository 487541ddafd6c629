import { humanised } from "../app/format.js";
import { orToast } from "../app/notices.js";
import { html } from "../app/preact.js";
import { holdersOf, isFull, ownSeat, playersOf } from "./seating.js";

/** @param {Json} room @param {Json} role */
function spaceIn(room, role) {
  const held = holdersOf(room, role).length;
  if (isFull(room, role)) return "Full";
  if (held < role.fewest) return `Needs ${role.fewest - held}`;
  return role.most ? `${role.most - held} free` : "Open";
}

/** @param {{seats: [string, Json][]}} props */
const Names = ({ seats }) =>
  html`<span class="role-names">${seats.map(([seat, { name }]) => html`<bdi key=${seat}>${name}</bdi>`)}</span>`;

/** @param {{room: Json, role: Json, own?: Json, pick(role: string | null): void}} props */
function Role({ room, role, own, pick }) {
  const contents = html`<b>${humanised(role.name)}</b> <small>${spaceIn(room, role)}</small>
    <${Names} seats=${holdersOf(room, role)} />`;
  if (!own) return html`<div class="role">${contents}</div>`;
  const held = own.role === role.name;
  return html`<button
    type="button"
    class="role"
    aria-pressed=${held}
    data-does=${held ? "give back" : "take"}
    disabled=${!held && isFull(room, role)}
    onClick=${() => pick(held ? null : role.name)}
  >${contents}</button>`;
}

/** The game's roles by team, and who has each. A seat that plays picks one here. @param {{live: Room, room: Json}} props */
export function Roles({ live, room }) {
  /** @type {Json[]} */
  const roles = room.roles;
  const seat = ownSeat(live, room);
  const own = seat?.plays === false ? undefined : seat;
  const undecided = playersOf(room).filter(([, { role }]) => !role);
  const pick = (/** @type {string | null} */ role) => orToast(live.move({ kind: "room.pick", role }));
  const team = (/** @type {string | null} */ name) => html`<div
    class="team"
    role="group"
    aria-label=${name ? humanised(name) : "No team"}
    style=${{ "--team": name && CSS.supports("color", name) ? name : undefined }}
  >
    ${name && html`<h3>${humanised(name)}</h3>`}
    ${roles
      .filter((role) => role.team === name)
      .map((role) => html`<${Role} key=${role.name} room=${room} role=${role} own=${own} pick=${pick} />`)}
  </div>`;
  return html`<section class="card stack roles">
    <h2>${own ? "Pick a role" : "Roles"}</h2>
    <div class="teams">${[...new Set(roles.map((role) => role.team))].map(team)}</div>
    ${undecided.length > 0 && html`<p class="undecided"><small>Dealt a role at the start:</small> <${Names} seats=${undecided} /></p>`}
    ${own?.role && html`<small>Press your role again to give it back.</small>`}
  </section>`;
}
