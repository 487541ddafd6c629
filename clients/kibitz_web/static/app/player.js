// Who this browser plays as. Storage has the one copy, so that every tab is the same player.

import { orToast, toast } from "./notices.js";
import { prefer, preferences } from "./preferences.js";
import { client, site } from "./server.js";
import { forgetAllBut, keyOf, recall, remember } from "./storage.js";

const TYPING_MS = 500;
const send = client.request.bind(client);
/** @type {Promise<void> | undefined} */
let making;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let renaming;

/** The player's public id. @returns {string | undefined} */
export const ownPlayer = () => recall("player").player;

/** On a site with accounts, the site names its users. */
export const ownName = () => (site.server.accounts ? undefined : preferences().name.trim() || undefined);

/** Drops the player, and all that this browser keeps for them. */
export function forgetPlayer() {
  forgetAllBut("preferences");
  client.playerKey = undefined;
  prefer({ name: "" });
}

/** Gives undefined for a failure with one of these codes. @param {string[]} codes */
export const ignoring =
  (...codes) =>
  (/** @type {Json} */ error) => {
    if (!codes.includes(error.code)) throw error;
    return undefined;
  };

/** A site may allow someone a room and no player. Its hook may even fail when asked, if it is older than players. */
export const noPlayerCodes = () => ["not_allowed", ...(site.server.accounts && !ownPlayer() ? ["unavailable"] : [])];

async function makePlayer() {
  if (ownPlayer()) return;
  const name = ownName();
  const made = await send("POST", "/api/players", { name }).catch(ignoring(...noPlayerCodes()));
  // Over plain HTTP there are no locks, so another tab may have been faster.
  if (made && !ownPlayer()) remember("player", { ...made, name });
}

/** Makes a player if there is none. */
export async function ensurePlayer() {
  making ??= (navigator.locks?.request("kibitz:player", makePlayer) ?? makePlayer()).finally(() => {
    making = undefined;
  });
  await making;
  client.playerKey = recall("player").key;
}

/** The stored player has the name that the server was last known to have. */
const isNameUnsent = () => Boolean(ownPlayer()) && (recall("player").name ?? "") !== (ownName() ?? "");

/** @param {string} player @param {string} name */
function noteName(player, name) {
  if (player === ownPlayer()) remember("player", { ...recall("player"), name });
}

export async function sendName() {
  const name = ownName() ?? "";
  if (!isNameUnsent()) return;
  const me = await client.request("PATCH", "/api/me", { name }).catch(ignoring("unknown_player"));
  if (me) noteName(me.player, name);
}

/** @param {string} name As typed so far. */
export function rename(name) {
  prefer({ name });
  clearTimeout(renaming);
  renaming = setTimeout(() => orToast(sendName()), TYPING_MS);
}

/** What the server keeps of the player, or null. It brings this browser in step. @returns {Promise<Json | null>} */
export async function loadMe() {
  const { accounts } = site.server;
  const before = recall("player");
  if (!accounts && !before.player) return null;
  const me = await client.request("GET", "/api/me").catch(ignoring("unknown_player", ...noPlayerCodes()));
  if (accounts && me?.player !== before.player) {
    // Someone has logged in or out.
    if (before.player) forgetPlayer();
    if (me) remember("player", { player: me.player });
  }
  if (!me || me.player !== ownPlayer()) return null;
  if (accounts) return me;
  if (isNameUnsent()) orToast(sendName());
  // An answer that a new name overtook has the old one.
  else if (before.name === recall("player").name) {
    const name = me.named ? me.name : "";
    noteName(me.player, name);
    if (name !== (ownName() ?? "")) prefer({ name });
  }
  return me;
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

// Another tab has dropped the player, whose games must not stay open in this one.
addEventListener("storage", ({ key, newValue }) => key === keyOf("player") && !newValue && location.reload());
