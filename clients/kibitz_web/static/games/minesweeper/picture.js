import { useRedraw } from "../../app/hooks.js";
import { html, useEffect, useLayoutEffect, useRef } from "../../app/preact.js";
import { stripOf } from "./sprites.js";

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
 * An area of a board on a canvas, at `side` pixels a cell. It paints only the cells that changed.
 * @param {{area: Area, side: number, spriteAt(row: number, col: number): number, style?: Json}} props
 */
export function Picture({ area, side, spriteAt, style }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const painted = useRef({ strip: /** @type {unknown} */ (null), cols: 0, sprites: new Int8Array() });
  useLook();
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    const { top, left, rows, cols } = area;
    const strip = stripOf(side);
    const old = painted.current;
    if (old.strip !== strip || old.cols !== cols || old.sprites.length !== rows * cols) {
      Object.assign(pen.canvas, { width: cols * side, height: rows * side });
      painted.current = { strip, cols, sprites: new Int8Array(rows * cols).fill(-1) };
    }
    const { sprites } = painted.current;
    sprites.forEach((shown, index) => {
      const [row, col] = [Math.floor(index / cols), index % cols];
      const sprite = spriteAt(top + row, left + col);
      if (sprite === shown) return;
      sprites[index] = sprite;
      pen.clearRect(col * side, row * side, side, side);
      pen.drawImage(strip, sprite * side, 0, side, side, col * side, row * side, side, side);
    });
  });
  return html`<canvas ref=${canvas} style=${style} />`;
}
