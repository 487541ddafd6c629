import { useAnnouncement } from "../app/hooks.js";
import { html, useState } from "../app/preact.js";
import { client } from "../app/server.js";
import { Choice } from "../ui/fields.js";
import { Icon } from "../ui/icon.js";
import { byTotal, ranked, replayOf } from "./ranking.js";

/** @typedef {import("./ranking.js").Racer} Racer */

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
    const medal = racer.placed && (over || racer.status === "won");
    return html`<tr key=${racer.seat} class=${racer === own ? "own" : ""} data-status=${racer.status}>
      <td><span class="place" data-place=${medal && racer.place}>${over || racer.placed ? racer.place : "–"}</span></td>
      <th scope="row">${over ? html`<a href=${replayOf(view.room)(racer.seat)}>${name}</a>` : name}</th>
      <td class="result">${racer.result}</td>
      ${over && html`<td class="number"><b>${racer.total}</b></td>`}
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

/** The points so far, for the time between two rounds. @param {{room: Json, seat?: string}} props */
export function Totals({ room, seat: own }) {
  const seats = Object.entries(room.seats).filter(([, { plays, points }]) => plays !== false || points);
  const rows = byTotal(seats.map(([seat, { name, points }]) => ({ seat, name, total: points })));
  return html`<section class="card stack standings">
    <h2>Totals</h2>
    <table class="results" aria-label="Totals">
      <thead><tr><th><span class="unseen">Place</span></th><th>Name</th><th class="number">Points</th></tr></thead>
      <tbody>
        ${rows.map(
          ({ seat, name, total, place, placed }) => html`<tr key=${seat} class=${seat === own ? "own" : ""}>
            <td><span class="place" data-place=${placed && place}>${place}</span></td>
            <th scope="row"><bdi>${name}</bdi></th>
            <td class="number"><b>${total}</b></td>
          </tr>`,
        )}
      </tbody>
    </table>
  </section>`;
}

/** @param {{room: Json}} props */
export const Downloads = ({ room }) => html`<div class="row even">
  ${["csv", "json"].map(
    (format) => html`<a
      class="button"
      href="${client.url}/api/rooms/${room.id}/results?format=${format}"
      download="results.${format}"
      aria-label="Download results as ${format.toUpperCase()}"
    ><${Icon} name="download" />${format.toUpperCase()}</a>`,
  )}
</div>`;
