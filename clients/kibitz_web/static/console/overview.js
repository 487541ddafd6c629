import { agoText, counted, modeText } from "../app/format.js";
import { useLoad } from "../app/hooks.js";
import { toast } from "../app/notices.js";
import { html, useRef, useState } from "../app/preact.js";
import { href } from "../app/router.js";
import { gameNamed } from "../app/server.js";
import { BusyButton } from "../ui/busy-button.js";
import { Form } from "../ui/fields.js";
import { Loaded } from "../ui/states.js";
import { Act, askAsOperator, List } from "./api.js";
import { Lists } from "./lists.js";

const REFRESH_MS = 3000;

/** @param {Json} room */
const roomRow = ({ id, game, mode, names, viewers, online, public: isPublic }) => html`<div>
  <a href=${href(`admin/${id}`)}>${gameNamed(game).title}: <bdi>${names.join(", ")}</bdi></a>
  <small>${modeText(mode)}, ${isPublic ? "public" : "private"} · ${online} playing · ${viewers} watching</small>
</div>`;

/** @param {Json} process */
const processRow = ({ process, started_at, sockets, rooms }) => html`<div>
  <code>${process}</code><small>${counted(sockets, "socket")} · ${counted(rooms, "room")} · started ${agoText(started_at)}</small>
</div>`;

function Notices() {
  const [text, setText] = useState("");
  const send = async () => {
    await askAsOperator("POST", "/notices", { text });
    setText("");
    toast("The notice was sent.");
  };
  return html`<section class="card"><${Form} submit="Send the notice" onSubmit=${send}>
    <label class="field">A notice to everyone, in all rooms
      <input required maxlength="200" value=${text} onInput=${(/** @type {Json} */ event) => setText(event.target.value)} />
    </label>
  <//></section>`;
}

/** Counting them reads every room in the store, so it waits to be asked. */
function Versions() {
  const [rows, setRows] = useState(/** @type {Json[] | null} */ (null));
  const count = async () => setRows((await askAsOperator("GET", "/versions")).versions);
  const show = (/** @type {Json} */ { game, version, served, unfinished_rounds, challenges }) => html`<div>
    ${gameNamed(game).title}, version ${version}${!served && ", which this process lacks"}
    <small>${counted(unfinished_rounds, "unfinished round")} · ${counted(challenges, "challenge")}</small>
  </div>`;
  return rows
    ? html`<${List} title="Versions in use" empty="No room is stored." rows=${rows} show=${show} />`
    : html`<div class="row"><${BusyButton} onClick=${count}>Count the versions in use<//></div>`;
}

export function Overview() {
  const [search, setSearch] = useState("");
  const [changes, setChanges] = useState(0);
  const onDone = () => setChanges(changes + 1);
  const found = useLoad(
    () => askAsOperator("GET", `?search=${encodeURIComponent(search)}`),
    [search, changes],
    REFRESH_MS,
  );
  // The last answer stays while the next is on its way, so that the page holds still as one types.
  const last = useRef(found.value);
  last.current = found.value ?? last.current;
  const id = search.toLowerCase().match(/[0-9a-f]{24}/)?.[0];
  const show = (/** @type {Json} */ { rooms, processes, halted, bans }) => html`
    <${List} title="Live rooms" empty="No open room fits." rows=${rooms} show=${roomRow} />
    <${List} title="Processes" empty="" rows=${processes} show=${processRow} />
    <${List}
      title="Halted rooms"
      empty="No room is halted."
      rows=${halted}
      show=${(/** @type {Json} */ { room }) => html`<a href=${href(`admin/${room}`)}>${room}</a>`}
    />
    <${List}
      title="Banned players"
      empty="Nobody is banned."
      rows=${bans}
      show=${(
        /** @type {Json} */ { player, name, at },
      ) => html`<div><bdi>${name}</bdi><small>${agoText(at)}</small></div>
        <${Act} label="Allow" about=${name} path="/bans/${player}" onDone=${onDone} />`}
    />`;
  return html`
    <label class="field">Find a room by a name, a game or its link
      <input type="search" value=${search} onInput=${(/** @type {Json} */ event) => setSearch(event.target.value)} />
    </label>
    ${id && html`<div class="row"><a class="button" href=${href(`admin/${id}`)}>Open that room</a></div>`}
    <${Loaded} from=${{ ...found, value: last.current }} show=${show} />
    <${Notices} />
    <${Lists} onBan=${onDone} />
    <${Versions} />`;
}
