// The minefield: as large as the page allows, panning when it cannot fit, and playable by keyboard.

import { useRedraw } from "../../app/hooks.js";
import { announce } from "../../app/notices.js";
import { html, useLayoutEffect, useRef, useState } from "../../app/preact.js";
import { Picture } from "./picture.js";
import { usePointer } from "./pointer.js";
import { describe } from "./sprites.js";
import { Sweeper } from "./sweeper.js";

/** Cells painted beyond each edge of what shows, so that panning finds them ready. */
const MARGIN = 6;

/** @type {Record<string, [number, number]>} */
const STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

/** @param {number} least @param {number} value @param {number} most */
const clamp = (least, value, most) => Math.max(least, Math.min(value, most));

/**
 * The first cell and the number of cells to paint along one side.
 * @param {number} scrolled @param {number} visible @param {number} length
 */
function span(scrolled, visible, length) {
  const count = Math.min(length, Math.ceil(visible) + 3 * MARGIN);
  return [clamp(0, (Math.floor(scrolled / MARGIN) - 1) * MARGIN, length - count), count];
}

/** @param {{board: Board, move: Send | null, flagging: boolean, cell: number}} props */
export function Field({ board, move, flagging, cell }) {
  const { rows, cols } = board.fields;
  const redraw = useRedraw();
  const [sweeper] = useState(() => new Sweeper(board, redraw));
  Object.assign(sweeper, { board, move });
  const pointer = usePointer(sweeper, flagging);
  const pane = useRef(/** @type {HTMLElement | null} */ (null));
  const marker = useRef(/** @type {HTMLElement | null} */ (null));
  const [cursor, setCursor] = useState({ row: rows >> 1, col: cols >> 1 });
  const [byKeys, setByKeys] = useState(false);

  // A shared puzzle begins with its middle open.
  useLayoutEffect(() => {
    const { current: box } = pane;
    box?.scrollTo((box.scrollWidth - box.clientWidth) / 2, (box.scrollHeight - box.clientHeight) / 2);
    // The keys work at once, unless the player is busy elsewhere on the page.
    if (move && document.activeElement?.matches("body, main")) box?.focus({ preventScroll: true });
  }, []);
  useLayoutEffect(() => {
    if (byKeys) marker.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [cursor, byKeys]);

  const tell = (/** @type {import("./sweeper.js").Spot} */ { row, col }) =>
    announce(`Row ${row + 1}, column ${col + 1}: ${describe(sweeper.spriteAt(row, col))}`);
  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    const step = STEPS[event.key];
    const opens = event.key === " " || event.key === "Enter";
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      !(step || opens || event.code === "KeyF" || event.key === "f")
    )
      return;
    event.preventDefault();
    setByKeys(true);
    if (step) {
      const next = { row: clamp(0, cursor.row + step[0], rows - 1), col: clamp(0, cursor.col + step[1], cols - 1) };
      setCursor(next);
      tell(next);
    } else if (!event.repeat) (opens ? sweeper.open(cursor) : sweeper.flag(cursor)).then(() => tell(cursor));
  };

  const [top, tall] = span(
    (pane.current?.scrollTop ?? 0) / cell,
    (pane.current?.clientHeight ?? innerHeight) / cell,
    rows,
  );
  const [left, wide] = span(
    (pane.current?.scrollLeft ?? 0) / cell,
    (pane.current?.clientWidth ?? innerWidth) / cell,
    cols,
  );
  /** @param {number[]} box Top, left, height and width, in cells. */
  const over = (...box) =>
    Object.fromEntries(["top", "left", "height", "width"].map((name, at) => [name, `${box[at] * cell}px`]));
  return html`<div
    ref=${pane}
    class="mines-pane"
    role="application"
    tabindex="0"
    aria-label="Minefield, ${rows} rows by ${cols} columns. Arrow keys move${move ? ", Space opens and F flags" : ""}."
    onKeyDown=${onKeyDown}
    onKeyUp=${(/** @type {KeyboardEvent} */ event) => event.key === "Tab" && setByKeys(true)}
    onPointerDown=${() => setByKeys(false)}
    onScroll=${redraw}
  >
    <div
      class="mines-field"
      style=${over(0, 0, rows, cols)}
      ...${move ? pointer : { onContextMenu: pointer.onContextMenu }}
    >
      <${Picture}
        area=${{ top, left, rows: tall, cols: wide }}
        side=${Math.round(cell * devicePixelRatio)}
        spriteAt=${sweeper.spriteAt}
        style=${over(top, left, tall, wide)}
      />
      ${byKeys && html`<i ref=${marker} class="mines-cursor" style=${over(cursor.row, cursor.col, 1, 1)} />`}
    </div>
  </div>`;
}
