import { useRedraw } from "../../app/hooks.js";
import { html, useEffect, useLayoutEffect, useRef } from "../../app/preact.js";
import { patternsOf } from "./sprites.js";

/** @typedef {{top: number, left: number, rows: number, cols: number}} Area */

/** Redraws when the theme changes or the font arrives, which a canvas does not follow by itself. */
function useLook() {
  const redraw = useRedraw();
  useEffect(() => {
    const observer = new MutationObserver(redraw);
    observer.observe(document.documentElement, { attributes: true });
    document.fonts.ready.then(redraw);
    return () => observer.disconnect();
  }, []);
}

/**
 * One fill paints a run of equal cells, so an opening costs a few fills a row however wide it is.
 * @param {CanvasRenderingContext2D} pen @param {CanvasPattern[]} patterns @param {number} side @param {number} row
 * @param {Int8Array} shown @param {Int8Array} wanted
 */
function paintRow(pen, patterns, side, row, shown, wanted) {
  for (let start = 0, end = 1; start < wanted.length; start = end++) {
    if (shown[start] === wanted[start]) continue;
    while (wanted[end] === wanted[start]) end++;
    pen.fillStyle = patterns[wanted[start]];
    pen.fillRect(start * side, row * side, (end - start) * side, side);
  }
}

/**
 * An area of a board on a canvas, at `side` pixels a cell. It paints only the cells that changed.
 * @param {{area: Area, side: number, spriteAt(row: number, col: number): number, style?: Json}} props
 */
export function Picture({ area, side, spriteAt, style }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const painted = useRef({ patterns: /** @type {unknown} */ (null), cols: 0, sprites: new Int8Array() });
  useLook();
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d", { alpha: false });
    if (!pen) return;
    const { top, left, rows, cols } = area;
    const patterns = patternsOf(side);
    const old = painted.current;
    if (old.patterns !== patterns || old.cols !== cols || old.sprites.length !== rows * cols) {
      Object.assign(pen.canvas, { width: cols * side, height: rows * side });
      painted.current = { patterns, cols, sprites: new Int8Array(rows * cols).fill(-1) };
    }
    const { sprites } = painted.current;
    for (let row = 0; row < rows; row++) {
      const shown = sprites.subarray(row * cols, (row + 1) * cols);
      const wanted = shown.map((_, col) => spriteAt(top + row, left + col));
      paintRow(pen, patterns, side, row, shown, wanted);
      shown.set(wanted);
    }
  });
  return html`<canvas ref=${canvas} style=${style} />`;
}
