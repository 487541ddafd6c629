import { useLoad } from "../app/hooks.js";
import { linkTo } from "../app/links.js";
import { html } from "../app/preact.js";
import { href } from "../app/router.js";
import { heldSeat, heldSeats, holdSeat, startGame } from "../app/seats.js";
import { client, gameNamed, site } from "../app/server.js";
import { LinkField } from "../ui/copy.js";
import { Form, NameField } from "../ui/fields.js";
import { ResultsTable } from "../ui/results-table.js";
import { Heading, Loaded } from "../ui/states.js";

const REFRESH_MS = 10_000;

/** @param {PageProps} props */
export default function Challenge({ id }) {
  const show = (/** @type {Json} */ { game, results, own }) => {
    // An attempt from before this browser had a player is not the server's `own`.
    const earlier = heldSeats().find((seat) => !seat.player && !site.server.accounts && seat.challenge === id);
    const room = own ? own.room : earlier?.room;
    // A row names no room, but hardly two take the same number of milliseconds.
    const isOwn = (/** @type {Json} */ row) => row.elapsed_ms > 0 && row.elapsed_ms === heldSeat(room)?.elapsed_ms;
    const accept = async () =>
      holdSeat({ ...(await startGame(game, { challenge: id, public: false, resume: true })), challenge: id });
    const form = own
      ? html`<${Form} submit="Play again, unranked" look="" onSubmit=${accept}>
        <p>You have had your attempt at this challenge, and its room is gone.</p>
      <//>`
      : html`<${Form} submit="Play the challenge" onSubmit=${accept}><${NameField} /><//>`;
    return html`<div class="narrow">
      <${Heading} title="${gameNamed(game).title} challenge">Everyone with this link gets the same puzzle.<//>
      <div class="card stack">
        ${room ? html`<div class="row"><a class="button primary" href=${href(`room/${room}`)}>Back to your game</a></div>` : form}
        <hr />
        <${LinkField} label="Challenge link" link=${linkTo(`challenge/${id}`)} />
      </div>
      <section class="card stack"><h2>How others did</h2><${ResultsTable}
        rows=${results}
        isOwn=${isOwn}
        empty="Nobody has finished it yet."
      /></section>
    </div>`;
  };
  return html`<${Loaded} from=${useLoad(() => client.challenge(id), [], REFRESH_MS)} show=${show} />`;
}
