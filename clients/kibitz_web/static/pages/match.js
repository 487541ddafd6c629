// Waits for a stranger to play.

import { clockText } from "../app/format.js";
import { useLoad, useRedraw, useTicker, useTitle } from "../app/hooks.js";
import { html, useLayoutEffect, useState } from "../app/preact.js";
import { inPlainWords } from "../app/refusals.js";
import { href, redirect } from "../app/router.js";
import { gameNamed } from "../app/server.js";
import { Search } from "../match/search.js";
import { keepTicket, tabTicket } from "../match/tab-ticket.js";
import { loadParts } from "../room/connection.js";
import { BusyButton } from "../ui/busy-button.js";
import { Loading, LoginNeeded, Notice, needsLogin } from "../ui/states.js";

/** Two people who are both waiting have met by then. */
const ALONE_MS = 5000;

const wasReloaded = () =>
  /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0])?.type === "reload";

/** Gives the news of a match that was called off, if that is what led here. @param {Search} search @param {Json} game */
function open(search, game) {
  // Back and Forward come to an entry of the history that has this mark. They must not put anyone in the queue.
  const isNewVisit = !history.state?.searched;
  history.replaceState({ searched: true }, "");
  const kept = tabTicket();
  const ticket = kept?.game === game.name && !kept?.room ? kept : null;
  if (isNewVisit && ticket?.missed) search.resume(ticket);
  else if (isNewVisit) search.begin();
  else if (ticket && wasReloaded()) search.afterReload(ticket);
  return isNewVisit && ticket?.missed;
}

/** @param {Json} game */
function useSearch(game) {
  const redraw = useRedraw();
  const [search] = useState(() => new Search(game, redraw));
  const [missed, setMissed] = useState("");
  useLayoutEffect(() => {
    setMissed(open(search, game) || "");
    const hide = () => search.stop();
    const show = (/** @type {PageTransitionEvent} */ event) => event.persisted && search.become("stopped");
    addEventListener("pagehide", hide);
    addEventListener("pageshow", show);
    return () => {
      removeEventListener("pagehide", hide);
      removeEventListener("pageshow", show);
      search.quit();
      if (search.state !== "matched") keepTicket(null);
    };
  }, []);
  useLayoutEffect(() => {
    if (search.state === "matched") redirect(href(`room/${search.room}`));
  }, [search.state]);
  return { search, missed };
}

/** @param {{game: Json, search: Search, missed: string}} props */
function Waiting({ game, search, missed }) {
  useTitle(`Waiting to play ${game.title}`);
  useTicker(250);
  const waited = Date.now() - search.since;
  const cancel = async () => ((await search.stop()) ? redirect("#/") : search.become("too_late"));
  const isDown = search.state === "reconnecting";
  const offer = html`<p>Nobody else is here yet. You can keep waiting, or:</p>
    <div class="row centred">
      ${
        game.bot &&
        html`<button class="button primary" aria-busy=${search.withBots} onClick=${() => search.playBots()}>
          Play a bot
        </button>`
      }
      <a class="button" href=${href(`new/${game.name}`, { mode: game.match })}>Invite a friend</a>
    </div>`;
  return html`<div class="narrow">
    ${missed && html`<p class="warning" role="status">${missed} You are at the front of the queue again.</p>`}
    <section class="card search">
      <div class="search-wait">
        <h1>Looking for a stranger</h1>
        <p>to ${game.match === "race" ? "race at" : "play"} ${game.title}</p>
        <p class="search-time"><span class="spinner" /><span role="timer" aria-label="Time waited">${clockText(waited)}</span></p>
        <${BusyButton} onClick=${cancel}>Cancel<//>
      </div>
      <div class="search-offer" role="status">
        ${isDown ? html`<p>The server cannot be reached. Still trying…</p>` : waited >= ALONE_MS && offer}
      </div>
    </section>
  </div>`;
}

/** @param {{game: Json}} props */
function Queue({ game }) {
  const { search, missed } = useSearch(game);
  const notice = (/** @type {string} */ title, /** @type {string} */ text, /** @type {string} */ label) =>
    html`<${Notice} title=${title} text=${text}>
      <button class="button primary" onClick=${() => (search.state === "too_late" ? search.accept() : search.begin())}>
        ${label}
      </button>
    <//>`;
  switch (search.state) {
    case "stopped":
      return notice(game.title, "You are not in the queue.", "Play a stranger");
    case "replaced":
      return notice(
        "You are waiting elsewhere",
        "You joined a queue in another tab or on another device.",
        "Wait here",
      );
    case "too_late":
      return notice(
        "A rival has just been found",
        "They wait a few seconds for you. Staying out costs nothing.",
        "Play",
      );
    case "failed":
      if (needsLogin(/** @type {Error} */ (search.error))) return html`<${LoginNeeded} />`;
      return notice("That did not work", inPlainWords(/** @type {Error} */ (search.error)), "Try again");
    default:
      return html`<${Waiting} game=${game} search=${search} missed=${missed} />`;
  }
}

/** @param {{game: Json}} props */
function WithRoomLoaded({ game }) {
  // The room's files come before the ticket. If they failed to load after the match, its round would be lost.
  const parts = () => loadParts({ game: game.name, mode: game.match, matched: true });
  const { value, error } = useLoad(() => Promise.all([parts(), import("./room.js")]), []);
  if (error) throw error;
  return value ? html`<${Queue} game=${game} />` : html`<${Loading} />`;
}

/** @param {PageProps} props */
export default function MatchPage({ id }) {
  const game = gameNamed(id);
  if (game.match) return html`<${WithRoomLoaded} game=${game} />`;
  const text = game.modes.length ? `${game.title} cannot be played that way.` : "This server does not offer that game.";
  return html`<${Notice} title="There are no strangers to play" text=${text} />`;
}
