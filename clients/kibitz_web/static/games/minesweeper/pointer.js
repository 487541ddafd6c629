// The mouse and the finger on a board.

import { useEffect, useRef } from "../../app/preact.js";

/** @typedef {import("./sweeper.js").Spot} Spot */
/** @typedef {PointerEvent & {currentTarget: HTMLElement}} BoardEvent */

const LONG_PRESS_MS = 320;
const SLIP_PX = 12;
const [LEFT, RIGHT, MIDDLE] = [1, 2, 4];

/** The event handlers of a board. @param {import("./sweeper.js").Sweeper} sweeper @param {boolean} flagging */
export function usePointer(sweeper, flagging) {
  const held = useRef(
    /** @type {{id: number, x: number, y: number, spot: Spot | null, chords: boolean, timer?: number} | null} */ (null),
  );

  /** @param {BoardEvent} event @returns {Spot | null} */
  const spotOf = ({ currentTarget, clientX, clientY }) => {
    const { rows, cols } = sweeper.board.fields;
    const box = currentTarget.getBoundingClientRect();
    const row = Math.floor(((clientY - box.top) / box.height) * rows);
    const col = Math.floor(((clientX - box.left) / box.width) * cols);
    return row >= 0 && row < rows && col >= 0 && col < cols ? { row, col } : null;
  };
  const release = () => {
    clearTimeout(held.current?.timer);
    held.current = null;
    sweeper.press(null);
  };
  useEffect(() => () => clearTimeout(held.current?.timer), []);

  /** @param {BoardEvent} event */
  const onPointerDown = (event) => {
    const spot = spotOf(event);
    // A second finger means a pinch.
    if (held.current || !spot) return release();
    // A Mac's right click can be a left click with Control.
    const flags = event.buttons === RIGHT || event.ctrlKey;
    if (flags) sweeper.flag(spot);
    held.current = {
      id: event.pointerId,
      x: event.clientX,
      y: event.clientY,
      spot: flags ? null : spot,
      chords: event.buttons === MIDDLE,
    };
    event.currentTarget.setPointerCapture(event.pointerId);
    if (!flags && !flagging) sweeper.press(spot);
    if (event.pointerType === "mouse" || flags) return;
    held.current.timer = setTimeout(() => {
      release();
      sweeper.flag(spot);
      if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(15);
    }, LONG_PRESS_MS);
  };

  /** @param {BoardEvent} event */
  const onPointerMove = (event) => {
    const press = held.current;
    if (press?.id !== event.pointerId) return;
    if (event.pointerType !== "mouse") {
      if (Math.hypot(event.clientX - press.x, event.clientY - press.y) > SLIP_PX) release();
      return;
    }
    // A second mouse button arrives as a move.
    press.chords ||= event.buttons === LEFT + RIGHT;
    if (!(event.buttons & (LEFT + MIDDLE)) || (event.ctrlKey && !press.chords)) return;
    press.spot = spotOf(event);
    sweeper.press(press.spot);
  };

  const onPointerUp = () => {
    const { spot, chords } = held.current ?? {};
    release();
    if (!spot) return;
    if (chords) sweeper.chord(spot);
    else if (flagging) sweeper.flagOrChord(spot);
    else sweeper.open(spot);
  };

  // The middle button would start the browser's own scrolling.
  const onMouseDown = (/** @type {MouseEvent} */ event) => event.buttons === MIDDLE && event.preventDefault();
  const onContextMenu = (/** @type {Event} */ event) => {
    event.preventDefault();
  };
  return { onPointerDown, onPointerMove, onPointerUp, onPointerCancel: release, onMouseDown, onContextMenu };
}
