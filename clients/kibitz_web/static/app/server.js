import { Client } from "../kibitz.js";

export const BASE = new URL("..", import.meta.url);
export const client = new Client(BASE.href);

/** What the server offers. Loaded before any page shows. @type {{games: Json[], server: Json}} */
export const site = { games: [], server: {} };

export async function loadSite() {
  [site.games, site.server] = await Promise.all([client.games(), client.request("GET", "/api/server")]);
  return site;
}

/** A room can outlive its game's place in the catalogue. @param {string} name @returns {Json} */
export const gameNamed = (name) =>
  site.games.find((game) => game.name === name) ?? { name, title: name, modes: [], options: {}, actions: {} };

/** The public rooms that a player is in, most watched first. @returns {Promise<Json[]>} */
export const liveRooms = async () =>
  (await client.lobby()).rooms.filter(
    (/** @type {Json} */ room) => room.online || (room.mode === "crowd" && room.viewers),
  );
