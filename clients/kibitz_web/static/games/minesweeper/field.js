// The cells: they pan when they do not all fit, and can be played by keyboard.

import { useRedraw } from "../../app/hooks.js";
import { announce } from "../../app/notices.js";
import { html, useLayoutEffect, useRef, useState } from "../../app/preact.js";
import { place } from "../../kibitz.js";
import { clamp } from "./camera.js";
import { Partners } from "./partners.js";
import { Picture } from "./picture.js";
import { usePointing } from "./pointing.js";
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

/**
 * The first cell and the number of cells to paint along one side.
 * @param {number} scrolled @param {number} visible @param {number} length
 */
function span(scrolled, visible, length) {
  const count = Math.min(length, Math.ceil(visible) + 3 * MARGIN);
  return [clamp(0, (Math.floor(scrolled / MARGIN) - 1) * MARGIN, length - count), count];
}

/**
 * Where to look first: at the latest move of a co-op game, or else at some open cell.
 * @param {ViewProps} props @returns {import("./sweeper.js").Spot}
 */
function whereThePlayIs({ board: { fields, cells }, room }) {
  // A shared puzzle begins with its middle open.
  const middle = { row: fields.rows >> 1, col: fields.cols >> 1 };
  const open = cells.get(place(middle.row, middle.col)) ?? [...cells.values()].at(-1);
  const { row, col } = room.last_moves?.at(-1) ?? open ?? middle;
  return { row, col };
}

/** @param {ViewProps & {flagging: boolean, camera: import("./camera.js").Camera}} props */
export function Field(props) {
  const { board, room, move, flagging, camera, analysis } = props;
  const { cell, pane, space } = camera;
  const { rows, cols } = board.fields;
  const redraw = useRedraw();
  const [sweeper] = useState(() => new Sweeper(board, redraw));
  Object.assign(sweeper, { board, move });
  const held = usePointing(sweeper, camera, flagging);
  const marker = useRef(/** @type {HTMLElement | null} */ (null));
  const [cursor, setCursor] = useState(() => whereThePlayIs(props));
  const [byKeys, setByKeys] = useState(false);

  const centre = (/** @type {import("./sweeper.js").Spot} */ { row, col }) =>
    pane.current?.scrollTo(col * cell - pane.current.clientWidth / 2, row * cell - pane.current.clientHeight / 2);
  useLayoutEffect(() => {
    centre(cursor);
    // The keys work at once, unless the player is busy elsewhere on the page.
    if (move && document.activeElement?.matches("body, main")) pane.current?.focus({ preventScroll: true });
  }, []);
  // The ending takes room from the board, and the mine may be one that a partner hit out of view.
  useLayoutEffect(() => {
    if (board.fields.exploded) centre(board.fields.exploded);
  }, [board.fields.status, space.height]);
  useLayoutEffect(() => {
    if (byKeys) marker.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [cursor, byKeys]);
  useLayoutEffect(() => camera.scrollToAnchor());

  const tell = (/** @type {import("./sweeper.js").Spot} */ { row, col }) =>
    announce(
      `Row ${row + 1}, column ${col + 1}: ${describe(sweeper.spriteAt(row, col))}${analysis?.spoken(row, col) ?? ""}`,
    );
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

  const [top, tall] = span((pane.current?.scrollTop ?? 0) / cell, space.height / cell, rows);
  const [left, wide] = span((pane.current?.scrollLeft ?? 0) / cell, space.width / cell, cols);
  const area = { top, left, rows: tall, cols: wide };
  /** @param {number[]} box Top, left, height and width, in cells. */
  const over = (...box) =>
    Object.fromEntries(["top", "left", "height", "width"].map((name, at) => [name, `${box[at] * cell}px`]));
  // A player's pane does not shrink with the board, so the switches under it stay where the thumb is.
  const least = move ? camera.comfortable : 0;
  const paneSize = {
    minWidth: `${Math.min(space.width, least * cols)}px`,
    minHeight: `${Math.min(space.height, least * rows)}px`,
    maxWidth: `${space.width}px`,
    maxHeight: `${space.height}px`,
    overflow: camera.showsAll ? "hidden" : "auto",
  };
  return html`<div
    ref=${pane}
    class="mines-pane"
    style=${paneSize}
    role="application"
    tabindex="0"
    aria-label="Minefield, ${rows} rows by ${cols} columns. Arrow keys move${move ? ", Space opens and F flags" : ""}."
    onKeyDown=${onKeyDown}
    onKeyUp=${(/** @type {KeyboardEvent} */ event) => event.key === "Tab" && setByKeys(true)}
    onPointerDown=${() => setByKeys(false)}
    onScroll=${redraw}
  >
    <div class="mines-field" data-small=${camera.tooSmallToTouch} style=${over(0, 0, rows, cols)}>
      <${Picture}
        area=${area}
        side=${Math.ceil(cell * devicePixelRatio)}
        spriteAt=${sweeper.spriteAt}
        style=${over(top, left, tall, wide)}
      />
      ${room.mode === "coop" && html`<${Partners} ...${props} over=${over} />`}
      ${(analysis ?? props.judged)?.layer({ board, area, cell, over })}
      ${props.tally?.heat(over, board.fields)}
      ${held && html`<i class="mines-hold" style=${over(held.row, held.col, 1, 1)} />`}
      ${byKeys && html`<i ref=${marker} class="mines-cursor" style=${over(cursor.row, cursor.col, 1, 1)} />`}
    </div>
  </div>`;
}
