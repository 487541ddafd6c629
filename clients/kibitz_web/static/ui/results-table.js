import { dayText, timeText } from "../app/format.js";
import { html } from "../app/preact.js";
import { href } from "../app/router.js";
import { Icon } from "./icon.js";

/** @param {Json} row */
const earnsMedal = ({ status = "won", assisted }) => status === "won" && !assisted;

/**
 * Finished games, best first. Rows that name a room link to its replay.
 * @param {{rows: Json[], empty: string, isOwn(row: Json): boolean}} props
 */
export function ResultsTable({ rows, empty, isOwn }) {
  if (!rows.length) return html`<p class="empty">${empty}</p>`;
  const replays = "room" in rows[0];
  // Some games' results end with the time already.
  const times = rows.some(({ result }) => !/\d s$/.test(result));
  return html`<table class="results">
    <thead>
      <tr>
        <th><span class="unseen">Place</span></th><th>Name</th><th>Result</th>
        ${times && html`<th class="number">Time</th>`}
        ${replays && html`<th class="wide-only number">Day</th><th><span class="unseen">Replay</span></th>`}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) => html`<tr class=${isOwn(row) ? "own" : ""}>
          <td><span class="place" data-place=${earnsMedal(row) && row.place}>${row.place}</span></td>
          <th scope="row"><bdi>${row.name}</bdi>${isOwn(row) && html` <small>(you)</small>`}</th>
          <td>${row.result || row.status}</td>
          ${times && html`<td class="number">${timeText(row.elapsed_ms)}</td>`}
          ${
            replays &&
            html`<td class="wide-only number">${dayText(row.day)}</td>
              <td class="fitted"><a
                class="button bare"
                aria-label="Replay of ${row.name}"
                href=${href(`replay/${row.room}`, { round: row.round })}
              ><${Icon} name="play" /></a></td>`
          }
        </tr>`,
      )}
    </tbody>
  </table>`;
}
