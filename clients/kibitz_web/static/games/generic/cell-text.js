// What a cell says, and how much room that takes.

import { paintOf } from "./colours.js";

const SIZE = 100;
/** The square ems that one em of text needs once it wraps, in a cell that may be half as tall as it is wide. */
const AREA = 3;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = `600 ${SIZE}px ${getComputedStyle(document.body).fontFamily}`;
const letters = new Intl.Segmenter();

/** @param {Cell} cell */
export function textOf({ row, col, ...rest }) {
  const word = (/** @type {[string, unknown]} */ [name, value]) =>
    value === true ? name : typeof value === "object" ? JSON.stringify(value) : value;
  const isSaid = (/** @type {[string, unknown]} */ [name, value]) =>
    value !== false && !(name === "color" && paintOf(value));
  return String(rest.text ?? rest.char ?? Object.entries(rest).filter(isSaid).map(word).join(" "));
}

/** How many ems wide a cell must be for this text, with no word broken. It is 0 for a symbol or two. @param {string} text */
export function emsOf(text) {
  if (text.length <= 2 || [...letters.segment(text)].length <= 2) return 0;
  const ems = (/** @type {string} */ part) => ruler.measureText(part).width / SIZE;
  const words = text.split(/\s+/);
  return Math.max(...words.map(ems), words.length > 1 ? Math.sqrt(AREA * ems(text)) : 0);
}
