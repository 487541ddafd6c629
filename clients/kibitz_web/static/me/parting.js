// The two ways to stop being this player.

import { toast } from "../app/notices.js";
import { forgetPlayer, ownName } from "../app/player.js";
import { html } from "../app/preact.js";
import { heldSeats } from "../app/seats.js";
import { client } from "../app/server.js";
import { ask } from "../ui/ask.js";
import { BusyButton } from "../ui/busy-button.js";

const STARTING_ANOTHER = {
  title: "Start as someone else?",
  text: "This browser forgets your name, games, streaks and ratings. There is no way back to them, unless you use them on another device first.",
  yes: "Start afresh",
};
const DELETING = {
  title: "Delete what is kept about you?",
  text: "Your list of games, your streaks and your ratings go for good, on every device. Your name comes off results, replays and leaderboards.",
  yes: "Delete it all",
};

/** @param {{me: Json | null, isUser: boolean, onChange(): void}} props A site's user logs out at the site. */
export function Parting({ me, isUser, onChange }) {
  if (!me && !heldSeats().length && !ownName()) return null;
  /** @param {string} news */
  const forget = (news) => {
    forgetPlayer();
    toast(news);
    onChange();
  };
  const startAnother = async () => (await ask(STARTING_ANOTHER)) && forget("This browser has started afresh.");
  const erase = async () => {
    if (!(await ask(DELETING))) return;
    await client.request("DELETE", "/api/me");
    forget("What was kept about you is deleted.");
  };
  return html`<div class="row">
    ${!isUser && html`<${BusyButton} onClick=${startAnother}>Not you?<//>`}
    ${me && html`<${BusyButton} look="danger" onClick=${erase}>Delete what is kept about me<//>`}
  </div>`;
}
