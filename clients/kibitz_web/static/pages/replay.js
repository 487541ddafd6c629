import { clockText, seatName } from "../app/format.js";
import { useLoad, useTitle } from "../app/hooks.js";
import { linkTo } from "../app/links.js";
import { html, useLayoutEffect, useMemo, useState } from "../app/preact.js";
import { href, redirect } from "../app/router.js";
import { client, gameNamed } from "../app/server.js";
import { loadStyles } from "../app/styles.js";
import { loadView } from "../app/views.js";
import { Wall } from "../race/wall.js";
import { EndedBy } from "../room/ended-by.js";
import { Stage } from "../room/stage.js";
import { Timeline } from "../room/timeline.js";
import { CopyButton } from "../ui/copy.js";
import { Icon } from "../ui/icon.js";
import { Loaded } from "../ui/states.js";

const SPEEDS = [0.5, 1, 2, 4, 8];
const FRAME_MS = 40;

/** @param {PageProps} props */
export default function ReplayPage({ id, params }) {
  const load = async () => {
    const replay = await client.replay(id, params.round);
    const game = gameNamed(replay.start.room.game);
    if (replay.start.room.mode === "race") await loadStyles("styles/race.css");
    const timeline = new Timeline(replay);
    const reviews = game.review && timeline.end.room.phase === "finished";
    const [module, review] = await Promise.all([
      loadView(game),
      reviews && import("../analysis/review.js"),
      reviews && loadStyles("analysis/analysis.css"),
    ]);
    return { timeline, game, module, review };
  };
  const show = (/** @type {Json} */ loaded) =>
    html`<${Replay} key="${params.round} ${params.t}" ...${loaded} seat=${params.seat} from=${params.t} />`;
  return html`<${Loaded} from=${useLoad(load, [params.round])} show=${show} />`;
}

/** A link to a moment opens paused there. @param {number} length @param {number} from Seconds, or NaN. */
function usePlayhead(length, from) {
  const [at, setAt] = useState(from > 0 ? Math.min(length, Math.round(from * 1000)) : 0);
  const [speed, setSpeed] = useState(1);
  const [wanted, setWanted] = useState(!(from > 0));
  const playing = wanted && at < length;
  // A plain effect waits for a frame, so play would start and pause late.
  useLayoutEffect(() => {
    if (!playing) return;
    let last = performance.now();
    const timer = setInterval(() => {
      const passed = performance.now() - last;
      last += passed;
      setAt((old) => Math.min(length, old + passed * speed));
    }, FRAME_MS);
    return () => clearInterval(timer);
  }, [playing, speed]);
  const toggle = () => {
    if (at >= length) setAt(0);
    setWanted(!playing);
  };
  const seek = (/** @type {number} */ to) => {
    setWanted(false);
    setAt(to);
  };
  return { at, speed, playing, setSpeed, toggle, seek };
}

/** @param {{timeline: Timeline, game: Json, module: ViewModule, review?: Json, seat?: string, from?: string}} props */
function Replay({ timeline, game, module, review, seat = "", from }) {
  const { at, speed, playing, setSpeed, toggle, seek } = usePlayhead(timeline.length, Number(from));
  const view = timeline.viewAt(at);
  const { room } = timeline.end;
  const name = room.mode === "race" ? seat : "main";
  const players = Object.keys(room.seats).filter((each) => room.mode !== "race" || timeline.end.boards[each]);
  const showSeat = (/** @type {string} */ next) => href(`replay/${room.id}`, { round: room.round, seat: next });
  const clock = useMemo(() => timeline.clockOf(name), [name]);
  const stage = useMemo(
    () => (/** @type {Layered | undefined} */ judged) =>
      name
        ? html`<${Stage}
          key=${name}
          game=${game}
          module=${module}
          room=${view.room}
          board=${view.boards[name]}
          clock=${clock}
          judged=${judged}
        />`
        : html`<${Wall} view=${view} module=${module} linkOf=${showSeat} />`,
    [view, name],
  );
  const plainStage = useMemo(() => stage(undefined), [stage]);
  useTitle(`Replay of ${game.title}`);

  const picker = html`<select
    aria-label="Player"
    value=${seat}
    onChange=${(/** @type {FieldEvent} */ event) => redirect(showSeat(event.currentTarget.value))}
  >
    <option value="">Everyone</option>
    ${players.map((each) => html`<option value=${each}>${seatName(room, each)}</option>`)}
  </select>`;
  return html`
    <div class="room-head">
      <h1>${game.title}</h1>
      <span class="badge">Replay · round ${room.round}</span>
      ${
        room.mode === "race"
          ? picker
          : html`<bdi class="players">${room.mode === "crowd" ? "The crowd" : players.map((each) => seatName(room, each)).join(", ")}</bdi>`
      }
      <a class="last" href=${href(`room/${room.id}`)}>Go to the room</a>
    </div>
    <${EndedBy} room=${room} />
    <div class="card transport" role="group" aria-label="Playback">
      <button
        class="button primary"
        aria-label=${playing ? "Pause" : "Play"}
        onClick=${toggle}
      ><${Icon} name=${playing ? "pause" : "play"} /></button>
      <input
        type="range"
        aria-label="Position"
        aria-valuetext=${clockText(at)}
        min="0"
        max=${timeline.length}
        step=${Timeline.STEP_MS}
        value=${at}
        onInput=${(/** @type {FieldEvent} */ event) => seek(event.currentTarget.valueAsNumber)}
      />
      <span>${clockText(at)} / ${clockText(timeline.length)}</span>
      <select
        aria-label="Speed"
        value=${speed}
        onChange=${(/** @type {FieldEvent} */ event) => setSpeed(Number(event.currentTarget.value))}
      >
        ${SPEEDS.map((each) => html`<option value=${each}>${each}×</option>`)}
      </select>
      <${CopyButton}
        text=${linkTo(`replay/${room.id}`, { round: room.round, seat, t: Math.floor(at) / 1000 })}
        label="Copy a link to this moment"
        iconOnly
      />
    </div>
    ${
      review && name
        ? html`<${review.Reviewed} key=${name} room=${room} board=${name} timeline=${timeline} at=${at} seek=${seek} stage=${stage} />`
        : plainStage
    }`;
}
