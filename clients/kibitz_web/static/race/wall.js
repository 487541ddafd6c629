import { html, useMemo } from "../app/preact.js";
import { wasDealt } from "../room/stage.js";
import { ranked } from "./ranking.js";

/** @param {import("./ranking.js").Racer & {board: Board, module: ViewModule, started: boolean, link?: string}} props */
function Tile({ name, place, placed, board, module, started, link }) {
  // Among a hundred boards, one move redraws one.
  const picture = useMemo(() => started && html`<${module.Thumbnail} board=${board} />`, [board, started]);
  const { status, rank_text: result } = board.fields;
  return html`<li data-status=${status}>
    <${link ? "a" : "div"} href=${link || undefined} class="tile" title=${link ? `Replay of ${name}` : undefined}>
      <div class="tile-name">
        <bdi>${name}</bdi>
        ${placed && html`<span class="place" data-place=${status === "won" && place}>${place}</span>`}
      </div>
      <div class="tile-picture" role="img" aria-label=${result || status}>${picture}</div>
    <//>
  </li>`;
}

/**
 * Every board of a race, each in a place that it keeps. With `fit`, they share the room that they are given.
 * @param {{view: RoomView, module: ViewModule, linkOf?(seat: string): string, fit?: boolean}} props
 */
export function Wall({ view, module, linkOf, fit }) {
  const { phase } = view.room;
  const racers = ranked(view).filter(({ seat }) => view.boards[seat]);
  if (phase !== "finished" || !fit) racers.sort((first, second) => Number(first.seat) - Number(second.seat));
  const rows = Math.max(1, Math.round(Math.sqrt(racers.length / (phase === "finished" ? 2.6 : 1.6))));
  const started = phase === "playing" || phase === "finished";
  return html`<ul
    class="wall ${fit ? "fit" : ""}"
    aria-label="Boards"
    style=${{ "--rows": rows, "--columns": Math.ceil(racers.length / rows) }}
  >
    ${racers.map(
      (racer) => html`<${Tile}
      key=${racer.seat}
      ...${racer}
      board=${view.boards[racer.seat]}
      module=${module}
      started=${started && wasDealt(view.room, view.boards[racer.seat])}
      link=${linkOf?.(racer.seat)}
    />`,
    )}
  </ul>`;
}
