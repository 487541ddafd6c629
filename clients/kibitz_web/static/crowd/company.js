// The parts of a room's page in the mode `crowd`. It stands in for room/company.js, as a crowd has no seats.

import { orToast } from "../app/notices.js";
import { html } from "../app/preact.js";
import { href } from "../app/router.js";
import { isFinished } from "../kibitz.js";
import { LiveStage } from "../room/stage.js";
import { Switch } from "../ui/fields.js";
import { Fitted } from "../ui/fitted.js";
import { ScanToVote } from "./joining.js";
import { PollBar } from "./poll-bar.js";
import { PollLength } from "./poll-length.js";
import { tallyOf } from "./tally.js";
import { VoteList } from "./vote-list.js";
import { useVoter, voterOf } from "./voter.js";

export { Sharing } from "./joining.js";

/** The game sees a solo round, and each voter sees it from that one seat. */
const CROWD_SEAT = "1";
const MOST_ON_SCREEN = 6;

const Nothing = () => null;

export { Nothing as Leave, Nothing as OwnPlace, Nothing as OwnRole, Nothing as RaceClock, Nothing as SeatNews };
export const lossWarning = () => "";

/** What a game's view gets besides its usual props, wherever the board is shown. @param {RoomProps & {votes?: boolean}} props */
export function viewProps(props) {
  const voter = voterOf(props);
  const move = isFinished(props.live.board) ? null : voter.move;
  return { tally: tallyOf(voter), ...(props.votes && { seat: CROWD_SEAT, move }) };
}

/** @param {RoomProps & {onTv?: boolean}} props */
export function Play(props) {
  const { live, view, onTv } = props;
  const { room } = view;
  const voter = useVoter(props);
  // TV may change the channel at any time, so it leads to the room for voting.
  return html`<div class="crowd">
    <${PollBar} live=${live} room=${room} voter=${voter} votes=${!onTv} />
    <${LiveStage} ...${props} votes=${!onTv} />
  </div>`;
}

/** @param {RoomProps & {onTv?: boolean}} props */
export function Panels(props) {
  const { live, view, onTv } = props;
  const { room } = view;
  const voter = useVoter(props);
  const setLength = (/** @type {number} */ ms) => orToast(live.move({ kind: "room.update", vote_ms: ms }));
  return html`
    ${onTv && html`<a class="button primary" href=${href(`room/${room.id}`)}>Join in and vote</a>`}
    <${VoteList} room=${room} voter=${voter} move=${onTv ? undefined : voter.move} />
    ${
      live.you &&
      html`<section class="card stack crowd-settings">
        <h2>The poll</h2>
        <${PollLength} value=${room.vote_ms} onChange=${setLength} />
        <${Switch}
          label="Move directly"
          hint="Your move is played at once, and the open poll is dropped."
          value=${voter.movesDirectly}
          onChange=${voter.moveDirectly}
        />
      </section>`
    }`;
}

/** The big screen. @param {RoomProps & {code?: string}} props */
export function Screen(props) {
  const { live, view, code } = props;
  const { room } = view;
  const voter = useVoter(props);
  return html`<div class="screen-play crowd">
    <div class="screen-boards screen-table">
      <${PollBar} live=${live} room=${room} voter=${voter} />
      <${Fitted}><${LiveStage} ...${props} /><//>
    </div>
    <div class="screen-side">
      <${VoteList} room=${room} voter=${voter} most=${MOST_ON_SCREEN} />
      <${ScanToVote} room=${room} code=${code} />
    </div>
  </div>`;
}
