// Finds each game's view module. Whatever a module leaves out, the generic view supplies.

import * as hooks from "../vendor/hooks.js";
import { html } from "./preact.js";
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
    return { ...generic, ...adopt(await import(new URL(view.replace(/^\//, ""), BASE).href)) };
  } catch (error) {
    console.error(`The view of ${name} did not load, so the generic one stands in.`, error);
    return generic;
  }
}

/**
 * A game's own module is a single file, so it is handed `html` and the hooks, and hands over its styles.
 * @param {Json} module
 */
function adopt({ css, refusals, progress, hasProgress, nextRound, ...parts }) {
  if (css) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  }
  const equipped = Object.entries(parts).map(([name, Part]) => [
    name,
    (/** @type {Json} */ props) => html`<${Part} ...${props} html=${html} hooks=${hooks} />`,
  ]);
  return { ...Object.fromEntries(equipped), refusals, progress, hasProgress, nextRound };
}
