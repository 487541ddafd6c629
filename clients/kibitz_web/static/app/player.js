// Who this browser plays as. Storage has the one copy, so that every tab is the same player.

import { toast } from "./notices.js";
import { prefer, preferences } from "./preferences.js";
import { client, site } from "./server.js";
import { recall, remember } from "./storage.js";

const send = client.request.bind(client);
/** @type {Promise<void> | undefined} */
let making;

/** The player's public id. @returns {string | undefined} */
export const ownPlayer = () => recall("player").player;

/** On a site with accounts, the site names its users. */
export const ownName = () => (site.server.accounts ? undefined : preferences().name.trim() || undefined);

/** Drops the player, and all that this browser keeps for them. */
export function forgetPlayer() {
  for (const name of ["player", "seats", ...site.games.map((game) => `daily:${game.name}`)]) remember(name, {});
  client.playerKey = undefined;
  prefer({ name: "" });
}

async function makePlayer() {
  if (ownPlayer()) return;
  try {
    const made = await send("POST", "/api/players", { name: ownName() });
    // Over plain HTTP there are no locks, so another tab may have been faster.
    if (!ownPlayer()) remember("player", made);
  } catch (error) {
    // A site may allow someone a room and no player.
    if (/** @type {Json} */ (error).code !== "not_allowed") throw error;
  }
}

/** Makes a player if there is none. */
export async function ensurePlayer() {
  making ??= (navigator.locks?.request("kibitz:player", makePlayer) ?? makePlayer()).finally(() => {
    making = undefined;
  });
  await making;
  client.playerKey = recall("player").key;
}

client.playerKey = recall("player").key;

// Any request may be the one to learn that the key has been signed out, deleted or has expired.
client.request = async (method, path, body, token) => {
  const { key } = recall("player");
  client.playerKey = key;
  try {
    return await send(method, path, body, token);
  } catch (error) {
    if (!key || /** @type {Json} */ (error).code !== "unknown_player") throw error;
    if (key === recall("player").key) {
      forgetPlayer();
      toast("This browser was signed out, so you are starting afresh.");
    }
    // What was asked about the old player must not be done to a new one.
    if (/^\/api\/(me|tickets\/)/.test(path)) throw error;
    if (body?.game || body?.invite) await ensurePlayer();
    return client.request(method, path, body, token);
  }
};
