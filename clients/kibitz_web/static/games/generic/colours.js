// A cell's own colour, and the text that can be read on it.

const NAME_OR_HEX = /^([a-z]+|#[\da-f]+)$/i;
/** The luminance at which black and white text have the same contrast. */
const MIDDLE = 0.179;

const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** Red, green and blue from 0 to 255, or nothing if it is no colour or is invisible. @param {string} colour */
function channelsOf(colour) {
  // A canvas spells out any colour that it knows, and keeps the last one otherwise.
  pen.fillStyle = "transparent";
  pen.fillStyle = colour;
  const spelt = String(pen.fillStyle);
  if (spelt.startsWith("#")) return spelt.match(/\w\w/g)?.map((pair) => Number.parseInt(pair, 16));
  const [red, green, blue, alpha] = spelt.match(/[\d.]+/g)?.map(Number) ?? [];
  return alpha ? [red, green, blue] : undefined;
}

/** The style for a cell's `color`. Anything but a CSS colour name or #hex gets none. @param {unknown} colour */
export function paintOf(colour) {
  const channels = typeof colour === "string" && NAME_OR_HEX.test(colour) && channelsOf(colour);
  if (!channels) return undefined;
  const [red, green, blue] = channels
    .map((channel) => channel / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
  const isLight = 0.2126 * red + 0.7152 * green + 0.0722 * blue > MIDDLE;
  return { backgroundColor: `rgb(${channels})`, color: isLight ? "#000" : "#fff" };
}
