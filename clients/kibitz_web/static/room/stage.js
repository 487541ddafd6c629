import { useLoad } from "../app/hooks.js";
import { orToast } from "../app/notices.js";
import { html, useErrorBoundary } from "../app/preact.js";
import { loadStyles } from "../app/styles.js";
import { isFinished } from "../kibitz.js";
import { restartRound } from "./restarting.js";

/** A match can end before its start. Its boards then have a status and nothing else. @param {Json} room @param {Board} board */
export const wasDealt = (room, { fields, cells, log }) =>
  !room.matched || fields.status !== "ended" || Object.keys(fields).length + cells.size + log.length > 1;

/** A game's view of one board. Without `move` it has no controls. @param {{module: ViewModule} & ViewProps} props */
export function Stage({ module, board, seat = null, move = null, restart = null, ...rest }) {
  // A view that throws takes only itself down, and gets another try.
  const [fault, retry] = useErrorBoundary((error) => console.error(error));
  if (fault)
    return html`<p class="empty">
      The game's view failed. <button class="button" onClick=${retry}>Try again</button>
    </p>`;
  // Until a race or versus round starts, a board has its status and nothing else.
  const waiting = ["waiting", "countdown"].includes(rest.room.phase);
  if (!board || waiting || !wasDealt(rest.room, board)) return html`<p class="empty">This board has not started.</p>`;
  return html`<div class="stage"><${module.View}
    board=${board}
    seat=${seat}
    move=${move}
    restart=${restart}
    ...${rest}
  /></div>`;
}

/** The module that shows analysis, once a spectator's room needs it. @param {RoomProps} props */
export function useAnalysis({ live, view }) {
  const isOn = Boolean(view.room.analysis && !live.you);
  const load = async () => (await Promise.all([import("../analysis/live.js"), loadStyles("analysis/analysis.css")]))[0];
  return useLoad(async () => (isOn ? load() : null), [isOn]).value;
}

/** The board of a room that is open, with the controls that this seat has. @param {RoomProps & {board?: Board}} props */
export function LiveStage(props) {
  const { live, view, game, module, company, board = live.board } = props;
  const { room, boards } = view;
  const analysis = useAnalysis(props)?.analysisOf(live);
  const seat = live.you?.seat;
  const hosts = seat === room.host;
  const own = seat && room.seats[seat];
  const takesPart = own && (own.plays === false ? hosts && room.hosted : !own.waiting);
  const plays = takesPart && !isFinished(board);
  // After a round with guests the page has buttons for the next, but only a game's own view knows its options for it.
  const leavesItToPage = company && room.phase === "finished" && !module.hasOwnView;
  const restarts = hosts && room.mode !== "race" && !room.daily && !room.challenge && !leavesItToPage;
  /** @type {Send} */
  const send = (action, { seen } = {}) =>
    orToast(live.move(action, { seen: seen && room.mode === "coop" ? view.seq : undefined }));
  return html`<${Stage}
    key=${room.round}
    game=${game}
    module=${module}
    room=${room}
    board=${board}
    hand=${boards.private}
    seat=${seat}
    clock=${live}
    analysis=${analysis}
    move=${plays ? send : null}
    restart=${restarts ? (/** @type {Json} */ options) => orToast(restartRound(props, options)) : null}
    ...${company?.viewProps?.(props)}
  />`;
}
