// The playground: one person plays every seat of a room, and sees its secrets.

import { useLoad } from "../app/hooks.js";
import { html, render, useEffect, useState } from "../app/preact.js";
import { client, gameNamed, loadSite, site } from "../app/server.js";
import { recall, remember } from "../app/storage.js";
import { Choice } from "../ui/fields.js";
import { Loaded, Loading } from "../ui/states.js";
import { Inspector } from "./inspector.js";
import { Seats } from "./seats.js";
import { SetupForm } from "./setup-form.js";
import { keepTable, keptTable, newTable, usualSetup, withOneMore } from "./table.js";

/** @typedef {import("./table.js").Table} Table @typedef {import("./table.js").Setup} Setup */

const ASK_MS = 250;
const SIZES = { small: "Small", phone: "Phone", desktop: "Desktop" };

/** Follows all that the server knows of a room. A failure keeps what was known. @param {string} room */
function useInspected(room) {
  const [state, setState] = useState(/** @type {{inspected?: Json, error?: Json}} */ ({}));
  useEffect(() => {
    let wanted = true;
    const ask = async (known = "") => {
      const answer = await client
        .request("GET", `/playground/rooms/${room}?known=${known}`)
        .catch((error) => ({ error }));
      if (!wanted) return;
      // A restart can cut a request short, which is not worth a word.
      if (answer.room) setState({ inspected: answer });
      else if (answer.error && answer.error.code !== "network") setState((old) => ({ ...old, error: answer.error }));
      setTimeout(ask, answer.error ? 4 * ASK_MS : ASK_MS, answer.stamp);
    };
    ask();
    return () => {
      wanted = false;
    };
  }, []);
  return state;
}

/** @param {{table: Table, size: string}} props */
function OpenTable({ table, size }) {
  const { inspected, error } = useInspected(table.room);
  return html`
    <div class="panes ${size}">
      ${error && html`<p class="warning" role="status">${error.message}</p>`}
      ${inspected && html`<${Seats} table=${table} inspected=${inspected} />`}
    </div>
    <div class="inspector">${inspected && html`<${Inspector} inspected=${inspected} />`}</div>`;
}

/** The last set-up if the game still allows it, or else one for the author's own game. @param {string[]} own */
function firstSetup(own, last = keptTable()?.setup) {
  if (last && gameNamed(last.game).modes.includes(last.mode)) return last;
  return usualSetup(own.length ? gameNamed(own[own.length - 1]) : site.games[0]);
}

/** @param {{own: string[]}} props */
function Playground({ own }) {
  const [table, setTable] = useState(keptTable);
  const [size, setSize] = useState(recall("playground").size ?? "small");
  const [choosing, setChoosing] = useState(false);
  const [failure, setFailure] = useState("");
  const setup = firstSetup(own);

  const open = (/** @type {Table} */ made) => {
    keepTable(made);
    setTable(made);
    setChoosing(false);
    setFailure("");
  };
  // The server's own words, since they name the field or the rule.
  const tell = (/** @type {Error} */ error) => setFailure(error.message);
  const begin = (/** @type {Setup} */ chosen) =>
    newTable(chosen).then(open, (error) => {
      tell(error);
      setChoosing(true);
    });
  const resize = (/** @type {string} */ chosen) => {
    remember("playground", { size: chosen });
    setSize(chosen);
  };
  useEffect(() => void (table ? keepTable(table) : begin(setup)), []);

  return html`
    <header class="toolbar">
      <h1>Playground <small>${table && gameNamed(table.setup.game).title}</small></h1>
      <button class="button small primary" onClick=${() => begin(setup)}>New game</button>
      <button class="button small" aria-expanded=${choosing} onClick=${() => setChoosing(!choosing)}>Set up…</button>
      ${
        table &&
        table.setup.mode !== "solo" &&
        html`<button class="button small" onClick=${() => withOneMore(table).then(open, tell)}>Add a player</button>`
      }
      <${Choice} label="Size" choices=${SIZES} value=${size} onChange=${resize} />
      ${failure && html`<p class="problem" role="alert">${failure}</p>`}
      ${choosing && html`<div class="card setup"><${SetupForm} first=${setup} onSubmit=${begin} /></div>`}
    </header>
    ${table && html`<${OpenTable} key=${table.room} table=${table} size=${size} />`}`;
}

function App() {
  const loaded = useLoad(
    async () => (await Promise.all([client.request("GET", "/playground/games"), loadSite()]))[0],
    [],
  );
  const show = (/** @type {Json} */ { games }) =>
    site.games.length
      ? html`<${Playground} own=${games} />`
      : html`<${Loading} text="Waiting for a game that loads…" />`;
  return html`<${Loaded} from=${loaded} show=${show} />`;
}

render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
