// The board with its counters and switches, sized so that all of it is on the screen at once.

import { timeText } from "../../app/format.js";
import { useRedraw } from "../../app/hooks.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../../app/preact.js";
import { isFinished } from "../../kibitz.js";
import { Elapsed, Figures } from "../../ui/figures.js";
import { Icon } from "../../ui/icon.js";
import { Camera } from "./camera.js";
import { Field } from "./field.js";

/** What view.css gives to the parts around the cells, in pixels. */
const TAKEN = { padding: 22, toolbar: 56, switches: 54, sideColumn: 160, ending: 190, culprit: 36, margin: 8 };
const SIDEWAYS = matchMedia("(max-height: 500px) and (min-width: 520px)");
const TOUCH = matchMedia("(any-pointer: coarse)");
/** A board that begins lower than this is scrolled to, and so is not squeezed into what is left. */
const LOWEST_TOP = 200;
const SMALLEST_LEGIBLE = 8;

/** @type {Record<string, string>} */
const FACES = {
  won: "M4 13q4-6 8 0m4 0q4-6 8 0M8 18q6 7 12 0",
  lost: "m5 7 6 6m0-6-6 6m12-6 6 6m0-6-6 6M9 22q5-5 10 0",
  playing: "M9 8v4m10-4v4M8 18q6 5 12 0",
};

/** @param {ViewProps} props */
function Toolbar({ board: { fields }, clock, restart }) {
  const face = html`<svg viewBox="0 0 28 28" aria-hidden="true">
    <path d=${FACES[fields.status] ?? FACES.playing} />
  </svg>`;
  const time = fields.elapsed_ms === undefined ? html`<${Elapsed} clock=${clock} />` : timeText(fields.elapsed_ms);
  return html`<div class="mines-toolbar">
    <${Figures} of=${{ Mines: fields.remaining_mines, Score: fields.revealed }} />
    ${
      restart
        ? html`<button class="mines-face" aria-label="Restart" title="Restart (F2)" onClick=${() => restart()}>
          ${face}
        </button>`
        : html`<span class="mines-face">${face}</span>`
    }
    <${Figures} of=${{ Time: time }} />
  </div>`;
}

/**
 * The width of an element, and the height from its top to the foot of the screen.
 * @param {{current: Element | null}} ref @param {unknown} layout It is measured again when this changes.
 */
function useRoomBelow(ref, layout) {
  const [room, setRoom] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const measure = () => {
      const { top, width } = /** @type {Element} */ (ref.current).getBoundingClientRect();
      // Unlike `innerHeight`, this holds still while a phone's address bar slides.
      setRoom({ width, height: document.documentElement.clientHeight - Math.min(top + scrollY, LOWEST_TOP) });
    };
    addEventListener("resize", measure);
    measure();
    return () => removeEventListener("resize", measure);
  }, [layout]);
  return room;
}

/** @param {ViewProps} props */
export function Frame(props) {
  const { board, room, seat, move } = props;
  const { rows, cols } = board.fields;
  const [flagging, setFlagging] = useState(false);
  const redraw = useRedraw();
  const [camera] = useState(() => new Camera(redraw));
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const finished = isFinished(board);
  const { width, height } = useRoomBelow(box, finished);

  const spaceAbove = (/** @type {number} */ below) => ({
    width: width - TAKEN.padding - (SIDEWAYS.matches ? TAKEN.sideColumn : 0),
    height: Math.max(160, height - TAKEN.padding - TAKEN.margin - (SIDEWAYS.matches ? 0 : TAKEN.toolbar + below)),
  });
  const ending = TAKEN.ending + (board.fields.exploded && room.mode === "coop" ? TAKEN.culprit : 0);
  const below = finished ? ending : TOUCH.matches ? TAKEN.switches : 0;
  Object.assign(camera, { rows, cols, space: spaceAbove(below) });
  // Small cells bring a switch to zoom in, which must not push the ending off the screen.
  if (finished && camera.comfortable > camera.whole) camera.space = spaceAbove(below + TAKEN.switches);
  // The end shows the whole board, unless that is too small to see what went wrong.
  camera.playing = Boolean(move || (seat && camera.whole < SMALLEST_LEGIBLE));
  useMemo(() => camera.reset(), [camera.playing]);
  const zooms = width > 0 && (camera.comfortable > camera.whole || !camera.showsAll);
  return html`<div ref=${box} class="mines-place">
    <div class="card mines-frame">
      <${Toolbar} ...${props} />
      ${width > 0 && html`<${Field} ...${props} flagging=${flagging} camera=${camera} />`}
      <div class="mines-switches">
        ${
          move &&
          TOUCH.matches &&
          html`<button class="button" aria-pressed=${flagging} onClick=${() => setFlagging(!flagging)}>
            <${Icon} name="flag" />Flag mode
          </button>`
        }
        ${
          zooms &&
          html`<button class="button" onClick=${() => (camera.showsAll ? camera.closeIn() : camera.showAll())}>
            ${camera.showsAll ? "Zoom in" : "Whole board"}
          </button>`
        }
      </div>
    </div>
  </div>`;
}
