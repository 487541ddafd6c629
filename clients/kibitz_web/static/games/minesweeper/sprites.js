// What each kind of cell looks like, drawn once onto a strip that boards copy from.

/** 0 to 8 are open cells with that many mines around them. */
export const SPRITE = { empty: 0, hidden: 9, flag: 10, mine: 11, exploded: 12, wrongFlag: 13 };
const COUNT = 14;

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

/** Draws in a square of 32 units. @param {CanvasRenderingContext2D} pen @param {number} sprite @param {CSSStyleDeclaration} style */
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
    paint("flag", "M11.5 6 25 11.5 11.5 17Z");
    paint("ink", "M11.5 6.5V23.5", 2.2);
  }
  if (sprite === SPRITE.wrongFlag) paint("3", "M7 7 25 25M25 7 7 25", 2.6);
  if (sprite === SPRITE.mine || sprite === SPRITE.exploded) {
    const ink = sprite === SPRITE.mine ? "ink" : "spark";
    paint(ink, "M16 9a7 7 0 1 0 .01 0");
    paint(ink, "M16 6v20M6 16h20M9 9l14 14M23 9 9 23", 2);
    paint(sprite === SPRITE.mine ? "open" : "blast", "M13.8 12a1.8 1.8 0 1 0 .01 0");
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

/** @type {Map<string, HTMLCanvasElement>} */
const strips = new Map();

/** Every sprite side by side, `side` pixels each, in the page's present colours. @param {number} side */
export function stripOf(side) {
  const { theme, palette } = document.documentElement.dataset;
  const key = [side, theme, palette, document.fonts.status].join();
  const made = strips.get(key);
  if (made) return made;
  const strip = Object.assign(document.createElement("canvas"), { width: side * COUNT, height: side });
  const pen = /** @type {CanvasRenderingContext2D} */ (strip.getContext("2d"));
  const style = getComputedStyle(document.documentElement);
  for (let sprite = 0; sprite < COUNT; sprite++) {
    pen.setTransform(side / 32, 0, 0, side / 32, sprite * side, 0);
    draw(pen, sprite, style);
  }
  strips.set(key, strip);
  return strip;
}
