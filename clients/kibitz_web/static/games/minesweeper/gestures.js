// Tells what a mouse, a pen or fingers mean on a board. The browser itself does the panning.
// A finger plays only as it lifts, so until then any touch can still turn out to be a pan or a pinch.

/** @typedef {{x: number, y: number}} Point */
/**
 * @typedef {object} Listener
 * @property {(point: Point | null, held?: boolean) => void} aim A press is here, or is over. `held` makes it a long one.
 * @property {(point: Point, byFinger: boolean) => void} tap
 * @property {(point: Point, byFinger: boolean) => void} mark A right click, or a long press.
 * @property {(point: Point) => void} chord The middle button, or both.
 * @property {(factor: number, from: Point, to: Point) => void} zoom What was at `from` should come to lie at `to`.
 */

const LONG_PRESS_MS = 320;
const SLIP_PX = 10;
/** A glide counts as going on for this long after it last moved anything. */
const GLIDE_MS = 200;
const [LEFT, RIGHT, MIDDLE] = [1, 2, 4];

/** @param {{clientX: number, clientY: number}} event @returns {Point} */
const pointOf = ({ clientX, clientY }) => ({ x: clientX, y: clientY });

/** @param {Point} first @param {Point} second */
const distance = (first, second) => Math.hypot(first.x - second.x, first.y - second.y);

/** @param {TouchList} touches */
function pinchOf(touches) {
  if (touches.length !== 2) return null;
  const [first, second] = [pointOf(touches[0]), pointOf(touches[1])];
  return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, spread: distance(first, second) || 1 };
}

/** @param {HTMLElement} pane It scrolls. @param {Listener} listener @returns {() => void} Stops listening. */
export function recogniseGestures(pane, listener) {
  /** @type {{id: number, at: number, point: Point, byFinger: boolean, means: "tap" | "mark" | "chord" | null} | null} */
  let press = null;
  /** @type {ReturnType<typeof pinchOf>} */
  let pinch = null;
  /** When a finger's pan, or the glide after it, last moved the board or the page. @type {number | null} */
  let glidedAt = null;
  let holdTimer = 0;

  const drop = () => {
    clearTimeout(holdTimer);
    press = null;
    listener.aim(null);
  };

  /** @param {PointerEvent} event */
  const begin = (event) => {
    const [point, byFinger] = [pointOf(event), event.pointerType !== "mouse"];
    const stopsGlide = byFinger && glidedAt !== null && event.timeStamp - glidedAt < GLIDE_MS;
    if (!stopsGlide) glidedAt = null;
    // A second finger, wherever it lands, ends the first one's press. The pane's own surface is its scroll bars.
    if (press) drop();
    const { target } = event;
    if (!event.isPrimary || stopsGlide || target === pane || !pane.contains(/** @type {Node} */ (target))) return;
    // A Mac's right click can be a left click with Control.
    const marks = event.buttons === RIGHT || event.ctrlKey;
    const means = marks ? null : event.buttons === MIDDLE ? "chord" : "tap";
    press = { id: event.pointerId, at: event.timeStamp, point, byFinger, means };
    if (marks) return listener.mark(point, false);
    listener.aim(point);
    if (byFinger) holdTimer = setTimeout(hold, LONG_PRESS_MS);
  };

  const hold = () => {
    if (!press) return;
    press.means = "mark";
    listener.aim(press.point, true);
  };

  /** @param {PointerEvent} event */
  const move = (event) => {
    if (press?.id !== event.pointerId) return;
    if (press.byFinger) return distance(press.point, pointOf(event)) > SLIP_PX && drop();
    // A second mouse button arrives as a move.
    if (event.buttons === LEFT + RIGHT) press.means = "chord";
    press.point = pointOf(event);
    if (press.means) listener.aim(press.point);
  };

  /** @param {PointerEvent} event */
  const end = (event) => {
    if (press?.id !== event.pointerId) return;
    const { at, point, byFinger } = press;
    // A busy page can run the timer before it hears that the finger has lifted. The events' own times tell.
    const means = byFinger && event.timeStamp - at < LONG_PRESS_MS ? "tap" : press.means;
    drop();
    // A mouse can be dragged past the pane's edge, to where cells lie out of sight.
    if (means && pane.contains(document.elementFromPoint(point.x, point.y))) listener[means](point, byFinger);
  };

  /** The browser has taken a touch over, to pan with it. @param {Event} event */
  const cancel = (event) => {
    glidedAt = event.timeStamp;
    if (press) drop();
  };

  /** @param {Event} event */
  const scroll = (event) => glidedAt !== null && cancel(event);

  /** Touch events, unlike pointer events, go on after the browser has begun to pan. @param {TouchEvent} event */
  const touch = (event) => {
    const [before, now] = [pinch, pinchOf(event.touches)];
    pinch = now;
    if (now && event.cancelable) event.preventDefault();
    if (now && before) listener.zoom(now.spread / before.spread, before, now);
  };

  /** A touchpad's pinch arrives as a wheel with Control. @param {WheelEvent} event */
  const wheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    listener.zoom(Math.exp(-Math.max(-25, Math.min(event.deltaY, 25)) / 100), pointOf(event), pointOf(event));
  };

  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true, passive: false };
  addEventListener("pointerdown", begin, options);
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", end, options);
  addEventListener("pointercancel", cancel, options);
  addEventListener("scroll", scroll, options);
  for (const type of /** @type {const} */ (["touchstart", "touchmove", "touchend", "touchcancel"]))
    pane.addEventListener(type, touch, options);
  pane.addEventListener("wheel", wheel, options);
  pane.addEventListener("contextmenu", (event) => event.preventDefault(), options);
  // The middle button would start the browser's own scrolling.
  pane.addEventListener("mousedown", (event) => event.buttons === MIDDLE && event.preventDefault(), options);
  return () => {
    clearTimeout(holdTimer);
    listening.abort();
  };
}
