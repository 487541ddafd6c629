import { counted } from "../app/format.js";
import { html } from "../app/preact.js";
import { outcomeText } from "./poll-bar.js";
import { rowsOf } from "./tally.js";

/**
 * The leading moves of any game, as bars. With `move`, a press on one votes for it.
 * @param {{room: Json, voter: import("./voter.js").Voter, move?: Send, most?: number}} props
 */
export function VoteList({ room, voter, move, most }) {
  const rows = rowsOf(voter).slice(0, most);
  const outcome = outcomeText({ room, voter });
  const show = (/** @type {import("./tally.js").Row} */ { action, key, name, votes, share, own }) => {
    const look = { "data-own-vote": own, style: { "--share": `${100 * share}%` } };
    const count = votes > 0 && html`<b>${votes}<span class="unseen"> ${votes > 1 ? "votes" : "vote"}</span></b>`;
    const contents = html`<span>${name}</span> ${count}`;
    return html`<li key=${key}>
      ${
        move
          ? html`<button aria-pressed=${own} ...${look} onClick=${() => move(action)}>${contents}</button>`
          : html`<div ...${look}>${contents}</div>`
      }
    </li>`;
  };
  const voters = voter.poll?.voters;
  return html`<section class="card stack vote-list" aria-label="Votes">
    <div class="row apart"><h2>Votes</h2>${voters > 0 && html`<small>${counted(voters, "voter")}</small>`}</div>
    <ol tabindex=${move ? undefined : 0} aria-label="Tally">${rows.map(show)}</ol>
    <small class="vote-outcome">${outcome || "Nothing has been played yet."}</small>
  </section>`;
}
