// Keeps what a player has typed into a menu's forms while other people's moves change the menu.

import { useRef } from "../../app/preact.js";

/** @typedef {{key: number, item: Json, value: Json}} Draft */

/** @param {unknown} first @param {unknown} second */
const isSame = (first, second) => JSON.stringify(first) === JSON.stringify(second);

/** The names of the fields that a menu item leaves to the player. @param {Json} item @returns {string[]} */
export const inputsOf = ({ input }) => [input || []].flat();

/**
 * A draft for each item that has inputs. An item keeps its draft for as long as its action or its label stays the same,
 * and finds it again if it leaves the menu and comes back.
 * @param {Json[]} items @returns {Map<Json, Draft>}
 */
export function useDrafts(items) {
  const kept = useRef({ count: 0, drafts: /** @type {Draft[]} */ ([]) }).current;
  const forms = items.filter((item) => inputsOf(item).length);
  const free = new Set(kept.drafts);
  const drafts = new Map();
  for (const part of ["action", "label"]) {
    for (const item of forms.filter((each) => !drafts.has(each))) {
      const mark = (/** @type {Json} */ each) => [each.action.kind, each.input, each[part]];
      const draft = [...free].find((each) => isSame(mark(each.item), mark(item)));
      if (!draft) continue;
      free.delete(draft);
      drafts.set(item, Object.assign(draft, { item }));
    }
  }
  for (const item of forms) if (!drafts.has(item)) drafts.set(item, { key: kept.count++, item, value: {} });
  kept.drafts = [...drafts.values(), ...[...free].filter(({ value }) => Object.keys(value).length)];
  return drafts;
}
