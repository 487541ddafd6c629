import { modeText } from "../app/format.js";
import { useLoad } from "../app/hooks.js";
import { html, useEffect } from "../app/preact.js";
import { inPlainWords } from "../app/refusals.js";
import { go, href } from "../app/router.js";
import { startGame } from "../app/seats.js";
import { client, liveRooms, site } from "../app/server.js";
import { BusyButton } from "../ui/busy-button.js";
import { NameIfMissing } from "../ui/fields.js";
import { blurbOf, GameArt } from "../ui/game-art.js";
import { CarryOn } from "../ui/own-games.js";
import { LiveRooms } from "../ui/room-list.js";
import { CodeForm } from "./join.js";

const REFRESH_MS = 5000;

/** @param {Json} game */
const schemaOf = ({ options }) => options.$defs?.[options.$ref?.split("/").pop()] ?? options;

/** A game that must be told something, or that plays a document such as a quiz's questions, asks first. @param {Json} game */
async function play(game) {
  const { name, modes } = game;
  const { required = [], properties = {} } = schemaOf(game);
  const asks = required.length || Object.values(properties).some((option) => option.contentMediaType);
  return asks ? go(href(`new/${name}`)) : startGame(name, { mode: modes.includes("solo") ? "solo" : modes[0] });
}

/** Strangers and bots play with the default options, so a game that has none offers neither. @param {{game: Json, waiting?: number}} props */
function Rivals({ game, waiting }) {
  const mode = game.bot && (game.match ?? (game.modes.includes("versus") && "versus"));
  const playBot = async () => (await import("../race/against-bots.js")).playBots(game, mode);
  const count = waiting ? `${waiting > 99 ? "99+" : waiting} waiting` : "";
  if (!(game.match || mode) || schemaOf(game).required?.length) return null;
  return html`<div class="row rival-buttons">
    ${
      game.match &&
      html`<button
        class="button small"
        onClick=${() => go(href(`match/${game.name}`))}
      >Play a stranger<span class="unseen"> at ${game.title}</span>${count && html`<span class="badge live">${count}</span>`}</button>`
    }
    ${mode && html`<${BusyButton} look="small" aria-label="Play a bot at ${game.title}" onClick=${playBot}>Play a bot<//>`}
  </div>`;
}

/** @param {{game: Json, waiting?: number}} props */
const GameCard = ({ game, waiting }) => html`<article class="card game-card">
  <${GameArt} game=${game} />
  <div class="stack">
    <h2>${game.title}</h2>
    <p>${blurbOf(game) || game.modes.map(modeText).join(" · ")}</p>
    <div class="row">
      <${BusyButton}
        look="primary"
        aria-label="Play ${game.title}"
        onClick=${() => play(game)}
      >Play<//>
      <a class="button" href=${href(`new/${game.name}`)} aria-label="Options for ${game.title}">Options</a>
    </div>
  </div>
  <${Rivals} game=${game} waiting=${waiting} />
</article>`;

/** @param {{value?: Json[], error?: Error}} props */
function LiveGames({ value, error }) {
  const rooms = value?.slice(0, 12) ?? [];
  return html`<section class="stack">
    <div class="row apart"><h2><span class="live-dot" />Live now</h2><a href="#/tv">Watch TV</a></div>
    ${
      value &&
      !rooms.length &&
      html`<p class="empty">Nobody is playing in public. Choose Options on any game to list yours here.</p>`
    }
    ${!value && error && html`<p class="empty">${inPlainWords(error)}</p>`}
    <${LiveRooms} rooms=${rooms} />
  </section>`;
}

export default function Home() {
  useEffect(() => {
    document.title = "Kibitz";
  }, []);
  const counts = useLoad(() => client.request("GET", "/api/waiting"), [], REFRESH_MS).value?.waiting;
  const raced = site.games.find((game) => game.modes.includes("race"));
  const live = useLoad(liveRooms, [], REFRESH_MS);
  const crowd = live.value?.find(({ mode }) => mode === "crowd");
  return html`
    <${CarryOn} />
    <section class="hero">
      <div class="stack">
        <h1>Games are better <em>with someone watching.</em></h1>
        <p>Play alone, share a board, or race a whole room. Every game has a link that shows it live.</p>
      </div>
      <div class="card stack">
        <${CodeForm} />
        ${raced && html`<p>With a group? <a href=${href(`new/${raced.name}`, { mode: "race" })}>Host a race</a></p>`}
        ${crowd && html`<p>A crowd is playing. <a href=${href(`room/${crowd.id}`)}>Join in and vote</a></p>`}
      </div>
    </section>
    <div class="cards">${site.games.map((game) => html`<${GameCard} game=${game} waiting=${counts?.[game.name]} />`)}</div>
    <${NameIfMissing} />
    <${LiveGames} ...${live} />`;
}
