// The poll in brief, above the board. Its height is fixed, so that the board never moves under a finger.

import { counted } from "../app/format.js";
import { useAnnouncement, useTicker } from "../app/hooks.js";
import { html } from "../app/preact.js";
import { marksOf, rowsOf } from "./tally.js";

/** @typedef {{live: Room, room: Json, voter: import("./voter.js").Voter}} PollProps */

const MOST_LEADERS = 3;

/** @param {number} ms */
const secondsText = (ms) => `${Math.ceil(ms / 1000)} s`;

/** What the last poll came to. @param {Pick<PollProps, "room" | "voter">} props */
export function outcomeText({ room: { last_poll: last }, voter }) {
  if (!last) return "";
  if (!last.action) return "The rules allowed none of the leading moves.";
  return `Played: ${voter.nameOf(last.action, last.poll)} (${last.votes} of ${counted(last.voters, "vote")})`;
}

/** @param {PollProps} props */
function Clock({ live, room, voter: { poll } }) {
  const isOver = room.phase === "finished";
  const until = isOver ? live.poll?.next_round_at : poll?.ends_at;
  useTicker(until ? 200 : 0);
  const left = until ? Math.max(0, until - live.now()) : room.vote_ms;
  const next = until && left ? `Next round in ${secondsText(left)}` : "Next round…";
  return html`
    ${!isOver && html`<span class="poll-voters">${counted(poll?.voters ?? 0, "voter")}</span>`}
    <b role="timer" aria-label=${isOver ? "Next round" : "Time left to vote"}>
      ${isOver ? next : left ? secondsText(left) : "Counting…"}
    </b>
    <i class="poll-fuse" style=${{ scale: `${until && !isOver ? Math.min(1, left / room.vote_ms) : 0} 1` }} />`;
}

/** @param {PollProps & {votes?: boolean}} props */
function promptOf({ room, voter, votes }) {
  if (room.phase === "finished") return "Round over";
  if (!votes) return voter.poll?.ends_at ? "The crowd is voting" : "Waiting for a vote";
  if (voter.movesDirectly) return "You move directly";
  return voter.own ? `Your vote: ${voter.nameOf(voter.own)}` : "Make a move to vote";
}

/** @param {PollProps & {votes?: boolean}} props */
export function PollBar(props) {
  const { voter, votes } = props;
  const [prompt, outcome] = [promptOf(props), outcomeText(props)];
  const leaders = rowsOf(voter).slice(0, MOST_LEADERS);
  useAnnouncement(outcome);
  useAnnouncement(voter.own && prompt);
  const hint = votes ? "The leading move is played." : "The clock starts with the first one.";
  return html`<section class="poll-bar" aria-label="Poll">
    <div><b class="poll-prompt">${prompt}</b><${Clock} ...${props} /></div>
    ${
      leaders.length
        ? html`<ol aria-label="In the lead">
          ${leaders.map((row) => html`<li key=${row.key} ...${marksOf([row])}><span>${row.name}</span></li>`)}
        </ol>`
        : html`<p>${outcome || (props.room.phase === "playing" && hint)}</p>`
    }
  </section>`;
}
