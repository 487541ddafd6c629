// Each hidden cell's chance of a mine, on a canvas that lies over the minefield's own.

import { html, useLayoutEffect, useRef } from "../app/preact.js";
import { usePreferences } from "../app/preferences.js";
import { place } from "../kibitz.js";
import { isBesideNumber, isOpen, percent } from "./summaries.js";

/** In CSS pixels. A smaller cell has no room for a percentage. */
const SMALLEST_WITH_DIGITS = 16;

/**
 * A risk goes from pale to deep, so that it can be read without telling hues apart.
 * @param {number} chance @param {CSSStyleDeclaration} look @returns {string[]} The fill, the ink and the text.
 */
function faceOf(chance, look) {
  if (chance === 0) return [look.getPropertyValue("--safe"), "#fff", "✓"];
  if (chance === 1) return [look.getPropertyValue("--mistake"), "#fff", "✕"];
  return [`hsl(${52 - 44 * chance} 95% ${86 - 28 * chance}%)`, "#2a2005", percent(chance)];
}

/** Cells away from the numbers all have one chance, so they are left clear. @param {LayerProps & {chances: Board["cells"]}} props */
export function Chances({ board, chances, area: { top, left, rows, cols }, cell, over }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const { colourBlind } = usePreferences();
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    const side = Math.ceil(cell * devicePixelRatio);
    const look = getComputedStyle(pen.canvas);
    Object.assign(pen.canvas, { width: cols * side, height: rows * side });
    pen.setTransform(side, 0, 0, side, -left * side, -top * side);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", font: `700 100px ${look.fontFamily}` });
    for (const { row, col, mine_chance: chance } of chances.values()) {
      const inView = row >= top && row < top + rows && col >= left && col < left + cols;
      if (!inView || isOpen(board, row, col) || (chance % 1 && !isBesideNumber(board, row, col))) continue;
      const isFlagged = board.cells.has(place(row, col));
      if (isFlagged && chance === 1) continue;
      // A flag stays in sight above its label.
      const [y, height] = isFlagged ? [0.56, 0.38] : [0.14, 0.72];
      const [fill, ink, text] = faceOf(chance, look);
      pen.fillStyle = fill;
      pen.fillRect(col + 0.1, row + y, 0.8, height);
      if (chance % 1 && cell < SMALLEST_WITH_DIGITS) continue;
      const scale = chance % 1 || isFlagged ? 0.004 : 0.007;
      pen.save();
      pen.translate(col + 0.5, row + y + height / 2 + 0.02);
      pen.scale(scale, scale);
      pen.fillStyle = ink;
      pen.fillText(text, 0, 0, 190);
      pen.restore();
    }
  }, [board.cells, chances, top, left, rows, cols, cell, colourBlind]);
  return html`<canvas ref=${canvas} class="chances" aria-hidden="true" style=${over(top, left, rows, cols)} />`;
}
