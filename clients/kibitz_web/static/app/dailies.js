// The server keeps streaks. Earlier versions of these pages kept them in the browser.

import { ensurePlayer, ignoring, loadMe, noPlayerCodes } from "./player.js";
import { client, site } from "./server.js";
import { recall, remember } from "./storage.js";

const FINISHED = ["won", "lost", "ended"];

/** @param {string} game */
async function handIn(game) {
  const days = Object.entries(recall(`daily:${game}`))
    .filter(([, { status }]) => FINISHED.includes(status))
    .map(([day, { status, elapsed_ms, guesses }]) => [day, { status, elapsed_ms, guesses }]);
  if (!days.length) return;
  await ensurePlayer();
  await client.request("PATCH", "/api/me", { dailies: { [game]: Object.fromEntries(days) } });
  remember(`daily:${game}`, {});
}

/** `loadMe`, once the server has the streaks that this browser kept. A record that it refuses stays here. */
export async function loadMeWithStreaks() {
  const refused = ignoring("unknown_player", "bad_message", "too_large", ...noPlayerCodes());
  for (const { name, daily } of site.games) if (daily) await handIn(name).catch(refused);
  return loadMe();
}
