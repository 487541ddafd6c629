// Fits a game's own module into the page. Only a game that brings one loads this.

import * as hooks from "../vendor/hooks.js";
import { html } from "./preact.js";
import { addScopedStyles } from "./scoped-styles.js";

const COMPONENTS = ["View", "Thumbnail", "Options", "HowToPlay"];

/**
 * A game's own module is a single file, so it is handed `html` and the hooks, and hands over its styles. Those also
 * apply to the generic parts that stand in for what it leaves out.
 * @param {string} game @param {Json} own @param {Json} generic @returns {ViewModule}
 */
export function adopt(game, own, generic) {
  const { css, refusals, progress, hasProgress, nextRound } = own;
  if (css) addScopedStyles(css, game);
  const equipped = (/** @type {string} */ name) => (/** @type {Json} */ props) => {
    const part = html`<${own[name] ?? generic[name]} ...${props} html=${html} hooks=${hooks} />`;
    return css ? html`<kibitz-view data-view=${game} style=${{ display: "contents" }}>${part}</kibitz-view>` : part;
  };
  const components = /** @type {ViewModule} */ (
    /** @type {Json} */ (Object.fromEntries(COMPONENTS.map((name) => [name, equipped(name)])))
  );
  const hasHelp = own.HowToPlay ? undefined : generic.hasHelp;
  return { ...components, hasOwnView: Boolean(own.View), hasHelp, refusals, progress, hasProgress, nextRound };
}
