// Gives each gesture its meaning: a move on the board, or a change of view.

import { useLayoutEffect, useRef, useState } from "../../app/preact.js";
import { recogniseGestures } from "./gestures.js";

/** @typedef {import("./gestures.js").Point} Point */
/** @typedef {import("./sweeper.js").Spot} Spot */

/**
 * Gives the cell under a long press, which is flagged if the finger lifts there.
 * @param {import("./sweeper.js").Sweeper} sweeper @param {import("./camera.js").Camera} camera
 * @param {boolean} flagMode
 */
export function usePointing(sweeper, camera, flagMode) {
  const [held, setHeld] = useState(/** @type {Spot | null} */ (null));
  const flagging = useRef(flagMode);
  flagging.current = flagMode;

  /** The cell that can be played at a point. @param {Point | null} point @returns {Spot | null} */
  const spotAt = (point) => {
    if (!point || !sweeper.move || camera.settling) return null;
    const { x, y } = camera.locate(point);
    return x >= 0 && x < camera.cols && y >= 0 && y < camera.rows ? { row: Math.floor(y), col: Math.floor(x) } : null;
  };
  /** @param {(spot: Spot) => void} act */
  const play =
    (act) =>
    (/** @type {Point} */ point, byFinger = false) => {
      const spot = spotAt(point);
      if (byFinger && camera.tooSmallToTouch && !camera.settling) camera.closeIn(point);
      else if (spot) act(spot);
    };

  useLayoutEffect(
    () =>
      recogniseGestures(/** @type {HTMLElement} */ (camera.pane.current), {
        aim(point, long) {
          const spot = spotAt(point);
          const flags = long && spot && !camera.tooSmallToTouch && !sweeper.isOpen(spot);
          sweeper.press(long || flagging.current ? null : spot);
          setHeld(flags ? spot : null);
          if (flags && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(15);
        },
        tap: play((spot) => (flagging.current ? sweeper.flagOrChord(spot) : sweeper.open(spot))),
        mark: play((spot) => sweeper.flag(spot)),
        chord: play((spot) => sweeper.chord(spot)),
        zoom: (factor, from, to) => camera.zoom(factor, from, to),
      }),
    [],
  );
  return held;
}
