// The host's settings for the audience, in the form for a new room and in a room.

import { spanText } from "../app/format.js";
import { orToast } from "../app/notices.js";
import { html, render, useLayoutEffect, useState } from "../app/preact.js";
import { site } from "../app/server.js";
import { Dialog } from "../ui/dialog.js";
import { Choice, Switch } from "../ui/fields.js";

const SLOW_MS = [0, 5000, 15_000, 60_000];
const DELAYS_MS = [0, 15_000, 30_000, 120_000, 600_000];
const UNRANKED = "Such rounds are unranked.";

/** @param {{label: string, hint: string, offered: number[], value?: number, onChange(ms: number): void}} props */
function Span({ offered, value = 0, onChange, ...rest }) {
  // A program or a flood may have set one that is not on offer.
  const choices = Object.fromEntries([...offered, value].map((ms) => [ms, ms ? spanText(ms) : "Off"]));
  return html`<${Choice} choices=${choices} value=${value} onChange=${(/** @type {string} */ ms) => onChange(Number(ms))} ...${rest} />`;
}

/** @param {{game: Json, mode: string, value: Json, isUnderWay?: boolean, onChange(changes: Json): void}} props */
export function AudienceFields({ game, mode, value, isUnderWay, onChange }) {
  const bind = (/** @type {string} */ name) => ({
    value: value[name],
    onChange: (/** @type {unknown} */ item) => onChange({ [name]: item }),
  });
  const chatHint =
    mode === "crowd" ? "Everyone can talk and react." : "Players get the audience's lines only when a round ends.";
  // A masked board has no analysis, so the switch would only make the round unranked.
  const analyses = game.analysis && mode !== "race" && !value.daily && !value.challenge;
  const ofRounds = [mode !== "crowd" && "the delay", analyses && "analysis"].filter(Boolean).join(" and ");
  return html`
    ${site.server.chat && html`<${Switch} label="Chat and reactions" hint=${chatHint} ...${bind("chat")} />`}
    ${
      site.server.chat &&
      value.chat &&
      html`<${Span} label="Slow mode" hint="The wait between one person's lines. It rises by itself in a flood." offered=${SLOW_MS} ...${bind("slow_ms")} />`
    }
    ${
      ofRounds &&
      html`<fieldset class="stack between-rounds" disabled=${isUnderWay}>
        ${isUnderWay && html`<p class="warning">You can change ${ofRounds} once this round is over.</p>`}
        ${mode !== "crowd" && html`<${Span} label="Delay" hint="Spectators see the game this much later. ${UNRANKED}" offered=${DELAYS_MS} ...${bind("delay_ms")} />`}
        ${analyses && html`<${Switch} label="Live analysis" hint="Spectators can see the odds of each move. ${UNRANKED}" ...${bind("analysis")} />`}
      </fieldset>`
    }
    ${!ofRounds && !site.server.chat && html`<small>There is nothing to set for this game here.</small>`}`;
}

/** The fields that a new room is sent. Those that the form no longer shows are left out. @param {string} mode @param {Json} chosen */
export const audienceOf = (mode, { chat, slow_ms, delay_ms, analysis }) => ({
  chat: chat || undefined,
  slow_ms: (chat && slow_ms) || undefined,
  delay_ms: (mode !== "crowd" && delay_ms) || undefined,
  analysis: (mode !== "race" && analysis) || undefined,
});

/** A field moves at once, and moves back if refused. @param {{live: Room, game: Json}} props */
function RoomFields({ live, game }) {
  const [room, setRoom] = useState(/** @type {Json} */ (live.view?.room));
  const [asked, setAsked] = useState(/** @type {Json[]} */ ([]));
  useLayoutEffect(() => live.subscribe(() => setRoom(/** @type {Json} */ (live.view?.room))), []);
  const update = async (/** @type {Json} */ changes) => {
    setAsked((all) => [...all, changes]);
    await orToast(live.move({ kind: "room.update", ...changes }));
    setAsked((all) => all.filter((each) => each !== changes));
  };
  return html`<${AudienceFields}
    game=${game}
    mode=${room.mode}
    value=${Object.assign({}, room, ...asked)}
    isUnderWay=${["countdown", "playing"].includes(room.phase)}
    onChange=${update}
  />`;
}

/** Opens them in a dialog, so that a room's page needs only a button until then. @param {RoomProps} props */
export function openSettings({ live, game }) {
  const holder = document.body.appendChild(document.createElement("div"));
  const remove = () => {
    removeEventListener("hashchange", remove);
    render(null, holder);
    holder.remove();
  };
  addEventListener("hashchange", remove);
  const show = () => html`<${RoomFields} live=${live} game=${game} />`;
  render(html`<${Dialog} title="Audience" show=${show} onClose=${remove} />`, holder);
}
