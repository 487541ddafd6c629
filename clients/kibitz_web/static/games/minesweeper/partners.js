// In co-op: whose move each cell was, and where each partner played last.

import { seatName } from "../../app/format.js";
import { html, useEffect, useMemo, useState } from "../../app/preact.js";
import { SeatBadge, seatColour } from "../../ui/seat-badge.js";

const NAME_MS = 2500;

/** The name soon goes, because it lies over cells that a player needs to read. @param {{room: Json, move: Json}} props */
function Name({ room, move: { seat, row, col } }) {
  const [shown, setShown] = useState(true);
  useEffect(() => {
    setShown(true);
    const timer = setTimeout(() => setShown(false), NAME_MS);
    return () => clearTimeout(timer);
  }, [row, col]);
  return shown && html`<${SeatBadge} room=${room} seat=${seat} />`;
}

/** @param {ViewProps & {camera: import("./camera.js").Camera, over(...box: number[]): Json}} props */
export function Partners({ board, room, seat, camera, over }) {
  const played = useMemo(() => [...board.cells.values()].filter(({ by }) => by), [board.cells]);
  const mark = (/** @type {Json} */ { row, col }, /** @type {string} */ by) => ({
    ...over(row, col, 1, 1),
    color: seatColour(by),
  });
  const others = (room.last_moves ?? []).filter(
    (/** @type {Json} */ move) => move.seat !== seat && room.seats[move.seat],
  );
  const partner = (/** @type {Json} */ move) => {
    // A partner who is out of view shows as an initial at the nearest edge.
    const near = camera.nearestInView({ row: move.row, col: move.col });
    const away = near.row !== move.row || near.col !== move.col;
    return html`<div
      key=${move.seat}
      class=${away ? "mines-away" : "mines-partner"}
      data-low=${move.row < 2}
      data-right=${move.col > board.fields.cols / 2}
      role="img"
      aria-label="${seatName(room, move.seat)} is at row ${move.row + 1}, column ${move.col + 1}"
      style=${mark(near, move.seat)}
    >${away ? html`<${SeatBadge} room=${room} seat=${move.seat} short />` : html`<${Name} room=${room} move=${move} />`}</div>`;
  };
  return html`
    ${played.map((cell) => html`<i class="mines-author" style=${mark(cell, cell.by)} />`)}
    ${others.map(partner)}`;
}
