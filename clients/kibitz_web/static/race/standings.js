import { useAnnouncement } from "../app/hooks.js";
import { html, useState } from "../app/preact.js";
import { href } from "../app/router.js";
import { Choice } from "../ui/fields.js";
import { ranked } from "./ranking.js";

/** @typedef {import("./ranking.js").Racer} Racer */

/** @param {Json} room */
export const replayOf = (room) => (/** @type {string} */ seat) =>
  href(`replay/${room.id}`, { round: room.round, seat });

/** @param {Racer[]} racers */
function byTotal(racers) {
  const placeOf = (/** @type {Racer} */ { points }) => 1 + racers.filter((other) => other.points > points).length;
  return racers
    .map((racer) => ({ ...racer, place: placeOf(racer), placed: true }))
    .sort((first, second) => first.place - second.place);
}

/** The best `most`, and this seat wherever it stands. @param {{view: RoomView, seat?: string, most: number}} props */
export function Standings({ view, seat, most }) {
  const [order, setOrder] = useState("round");
  const over = view.room.phase === "finished";
  const totals = over && view.room.round > 1;
  const racers = totals && order === "total" ? byTotal(ranked(view)) : ranked(view);
  const shown = racers.filter((racer, index) => index < most || racer.seat === seat);
  const own = racers.find((racer) => racer.seat === seat);
  useAnnouncement(over && own && `The round is over. Your place is ${own.place} of ${racers.length}.`);

  const row = (/** @type {Racer} */ racer) => {
    const name = html`<bdi title=${racer.name}>${racer.name}</bdi>`;
    const medal = racer.placed && (over || racer.board.fields.status === "won");
    return html`<tr key=${racer.seat} class=${racer === own ? "own" : ""} data-status=${racer.board.fields.status}>
      <td><span class="place" data-place=${medal && racer.place}>${over || racer.placed ? racer.place : "–"}</span></td>
      <th scope="row">${over ? html`<a href=${replayOf(view.room)(racer.seat)}>${name}</a>` : name}</th>
      <td class="result">${racer.board.fields.rank_text}</td>
      ${over && html`<td class="number"><b>${racer.points}</b></td>`}
    </tr>`;
  };
  return html`<section class="card stack standings">
    <h2>Standings</h2>
    ${
      totals &&
      html`<${Choice}
        label="Order by"
        choices=${{ round: "This round", total: "Total" }}
        value=${order}
        onChange=${setOrder}
      />`
    }
    <table class="results" aria-label="Standings">
      <thead>
        <tr>
          <th><span class="unseen">Place</span></th><th>Name</th><th class="number">Result</th>
          ${over && html`<th class="number">Total</th>`}
        </tr>
      </thead>
      <tbody>${shown.map(row)}</tbody>
    </table>
    ${racers.length > shown.length && html`<small>and ${racers.length - shown.length} more</small>`}
  </section>`;
}

/** @param {{view: RoomView}} props */
export const Podium = ({ view }) => html`<ol class="podium" aria-label="Podium">
  ${ranked(view)
    .filter(({ placed }) => placed)
    .slice(0, 3)
    .map(
      ({ name, place, board }) => html`<li>
        <bdi>${name}</bdi>
        <small>${board.fields.rank_text}</small>
        <b data-place=${place}>${place}</b>
      </li>`,
    )}
</ol>`;
