// Watching makes no player. A spectator's first line, reaction or vote does, and the link then says hello again.

import { ensurePlayer, ownName, sendName } from "../app/player.js";
import { client, site } from "../app/server.js";

class Introduction {
  #live;
  /** Whether the link's hello said who this is. */
  #isKnown;
  /** The server reads a spectator's name once, at the hello. */
  #name = ownName();
  /** @type {Promise<unknown> | undefined} */
  #underWay;

  /** @param {Room} live */
  constructor(live) {
    this.#live = live;
    this.#isKnown = Boolean(client.playerKey || site.server.accounts);
    // The player may have been made by another tab, after this link's hello.
    live.subscribe((message) => {
      if (isOfStranger(message)) this.#isKnown = false;
    });
  }

  /** Resolves once the link is open, and the server knows who is on it. */
  async make() {
    const live = this.#live;
    if (!live.you && !(this.#isKnown && this.#name === ownName())) {
      this.#underWay ??= this.#sayHelloAsPlayer().finally(() => {
        this.#underWay = undefined;
      });
      await this.#underWay;
    }
    await live.until(() => live.state === "open");
  }

  async #sayHelloAsPlayer() {
    const name = ownName();
    await ensurePlayer();
    await sendName();
    this.#live.reopen();
    [this.#isKnown, this.#name] = [true, name];
  }
}

/** Whether this is the refusal that a link with no seat and no player gets. @param {Json} message */
export const isOfStranger = ({ type, message }) => type === "error" && /player_key/.test(message);

/** @type {WeakMap<Room, Introduction>} */
const introductions = new WeakMap();

/** One for each link. Ask for it as the page opens, while the player is still that of the hello. @param {Room} live */
export function introductionOf(live) {
  const introduction = introductions.get(live) ?? new Introduction(live);
  introductions.set(live, introduction);
  return introduction;
}
