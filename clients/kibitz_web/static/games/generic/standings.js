import { seatName } from "../../app/format.js";
import { html } from "../../app/preact.js";

/** The best `most` of a view's `standings`, and this seat wherever it stands. @param {{rows: Json[], room: Json, seat: string | null, most: number}} props */
export function Standings({ rows, room, seat: own, most }) {
  const shown = rows.filter(({ seat }, index) => index < most || seat === own);
  // Nobody has earned a medal while everyone is level.
  const hasLeader = rows.some(({ place }) => place > 1);
  return html`<section class="card stack generic-standings">
    <h2>Standings</h2>
    <table class="results" aria-label="Standings">
      <thead><tr><th><span class="unseen">Place</span></th><th>Name</th><th class="number">Result</th></tr></thead>
      <tbody>
        ${shown.map(
          ({ seat, place, result }) => html`<tr key=${seat} class=${seat === own ? "own" : ""}>
            <td><span class="place" data-place=${hasLeader && place}>${place}</span></td>
            <th scope="row"><bdi>${seatName(room, seat)}</bdi></th>
            <td class="number">${String(result ?? "")}</td>
          </tr>`,
        )}
      </tbody>
    </table>
    ${rows.length > shown.length && html`<small>and ${rows.length - shown.length} more</small>`}
  </section>`;
}
