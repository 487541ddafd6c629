// Finds each game's view module. Whatever a module leaves out, the generic view supplies.

import { setGameWording } from "./refusals.js";
import { BASE } from "./server.js";
import { loadStyles } from "./styles.js";

const BUILT_IN = ["minesweeper", "roguelike", "wordle"];

/** @type {Map<string, Promise<ViewModule>>} */
const modules = new Map();

/** @param {Json} game */
export async function loadView(game) {
  const loading = modules.get(game.name) ?? importView(game);
  modules.set(game.name, loading);
  const module = await loading;
  setGameWording(module.refusals);
  return module;
}

/** @param {string} folder @returns {Promise<ViewModule>} */
async function importOwn(folder) {
  const [module] = await Promise.all([import(`../games/${folder}/view.js`), loadStyles(`games/${folder}/view.css`)]);
  return module;
}

/** @param {Json} game @returns {Promise<ViewModule>} */
async function importView({ name, view }) {
  if (!view && BUILT_IN.includes(name)) return importOwn(name);
  const generic = await importOwn("generic");
  if (!view) return generic;
  try {
    const address = new URL(view.replace(/^\//, ""), BASE).href;
    const [{ adopt }, own] = await Promise.all([import("./own-view.js"), import(address)]);
    return adopt(name, own, generic);
  } catch (error) {
    console.error(`The view of ${name} did not load, so the generic one stands in.`, error);
    return generic;
  }
}
