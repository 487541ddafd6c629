// What each kind of cell looks like, drawn once as a pattern that boards are filled with.

import { range } from "../../app/format.js";

/** 0 to 8 are open cells with that many mines around them. */
export const SPRITE = { empty: 0, hidden: 9, flag: 10, mine: 11, exploded: 12, wrongFlag: 13 };
const COUNT = 14;
const MOST_SETS = 8;

/** @param {Cell | undefined} cell @param {{row: number, col: number} | undefined} exploded @returns {number} */
export function spriteOf(cell, exploded) {
  if (!cell) return SPRITE.hidden;
  if (cell.state === "flagged") return cell.wrong ? SPRITE.wrongFlag : SPRITE.flag;
  if (!cell.mine) return cell.adjacent;
  return cell.row === exploded?.row && cell.col === exploded.col ? SPRITE.exploded : SPRITE.mine;
}

/** In words, for screen readers. @param {number} sprite */
export const describe = (sprite) =>
  ["hidden", "flag", "mine", "exploded mine", "wrong flag"][sprite - SPRITE.hidden] ?? String(sprite || "empty");

/** @param {number} x @param {number} y @param {number} radius */
const disc = (x, y, radius) => `M${x} ${y - radius}a1 1 0 0 0 0 ${2 * radius}a1 1 0 0 0 0 ${-2 * radius}`;

/**
 * Draws in a square of 32 units.
 * @param {CanvasRenderingContext2D} pen @param {number} sprite @param {CSSStyleDeclaration} style
 */
function draw(pen, sprite, style) {
  const colour = (/** @type {string} */ name) => style.getPropertyValue(`--mines-${name}`);
  /** @param {string} name @param {string} path @param {number} [width] Strokes the path, where given. */
  const paint = (name, path, width) => {
    Object.assign(pen, { fillStyle: colour(name), strokeStyle: colour(name), lineWidth: width, lineCap: "round" });
    if (width) pen.stroke(new Path2D(path));
    else pen.fill(new Path2D(path));
  };
  const tile = (/** @type {number} */ height) => `M5 1h22q4 0 4 4v${height - 8}q0 4-4 4H5q-4 0-4-4V5q0-4 4-4`;

  if (sprite === SPRITE.hidden || sprite === SPRITE.flag) {
    paint("shade", tile(30));
    paint("hidden", tile(27.5));
  } else paint(sprite === SPRITE.exploded ? "blast" : "open", tile(30));

  if (sprite === SPRITE.flag || sprite === SPRITE.wrongFlag) {
    paint(sprite === SPRITE.flag ? "flag" : "shade", "M11.5 6 25 11.5 11.5 17Z");
    paint("ink", "M11.5 6.5V23.5", 2.2);
  }
  if (sprite === SPRITE.wrongFlag) paint("3", "M7 7 25 25M25 7 7 25", 2.6);
  if (sprite === SPRITE.mine || sprite === SPRITE.exploded) {
    const ink = sprite === SPRITE.mine ? "ink" : "spark";
    paint(ink, disc(16, 16, 7));
    paint(ink, "M16 6v20M6 16h20M9 9l14 14M23 9 9 23", 2);
    paint(sprite === SPRITE.mine ? "open" : "blast", disc(13.8, 13.8, 1.8));
  }
  if (sprite >= 1 && sprite <= 8) {
    Object.assign(pen, {
      fillStyle: colour(String(sprite)),
      font: `700 21px ${style.getPropertyValue("--display-font")}`,
      textAlign: "center",
    });
    pen.fillText(String(sprite), 16, 23);
  }
}

/** @type {Map<string, CanvasPattern[]>} */
const sets = new Map();

/** @param {number} sprite @param {number} side @param {CSSStyleDeclaration} style */
function patternOf(sprite, side, style) {
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  pen.fillStyle = style.getPropertyValue("--card");
  pen.fillRect(0, 0, side, side);
  pen.scale(side / 32, side / 32);
  draw(pen, sprite, style);
  return /** @type {CanvasPattern} */ (pen.createPattern(canvas, "repeat"));
}

/** A pattern for each sprite, `side` pixels square, in the page's present colours. @param {number} side */
export function patternsOf(side) {
  const { theme, palette } = document.documentElement.dataset;
  const key = [side, theme, palette, document.fonts.status].join();
  const patterns =
    sets.get(key) ?? range(COUNT).map((sprite) => patternOf(sprite, side, getComputedStyle(document.body)));
  sets.set(key, patterns);
  // A pinch passes through many sizes, and Safari allows a page's canvases little memory.
  if (sets.size > MOST_SETS) sets.delete([...sets.keys()][0]);
  return patterns;
}
