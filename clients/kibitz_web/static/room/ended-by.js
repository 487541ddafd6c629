import { html } from "../app/preact.js";

/** @type {Record<string, string>} */
const REASONS = {
  rules_changed: "This round was ended because the game's rules were updated. Its board and result are kept.",
  abandoned: "This round was ended because nobody had moved for a long time.",
  too_few: "This round ended because too few players were left. Those who stayed win.",
  conceded: "The host cut this round short while playing in it, and so lost it.",
  no_show: "This match was called off, because a player did not come.",
};

/** Says why a round is over, if it was the server that ended it. @param {{room: Json}} props */
export function EndedBy({ room: { ended_by, matched } }) {
  const reason =
    matched && ended_by === "abandoned" ? "This round was ended because everyone was away." : REASONS[ended_by];
  return ended_by && html`<p class="warning" role="status">${reason ?? "The server ended this round."}</p>`;
}
