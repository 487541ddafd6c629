// The open poll's votes, as a game's view draws them on its board.

import { html } from "../app/preact.js";
import { place } from "../kibitz.js";

/** @typedef {{action: Json, key: string, name: string, votes: number, share: number, own: boolean}} Row */

const SHORT = new Intl.NumberFormat("en", { notation: "compact" });

/** The best first. This person's vote is there too, even before the server has counted it. @param {import("./voter.js").Voter} voter @returns {Row[]} */
export function rowsOf({ poll, own, actions, nameOf }) {
  const ownKey = own && actions.keyOf(own);
  /** @type {{action: Json, votes: number}[]} */
  const top = [...(poll?.top ?? [])];
  if (own && !top.some(({ action }) => actions.keyOf(action) === ownKey)) top.push({ action: own, votes: 0 });
  return top.map(({ action, votes }) => {
    const key = actions.keyOf(action);
    return { action, key, name: nameOf(action), votes, share: votes / (poll?.voters || 1), own: key === ownKey };
  });
}

/** The attributes from which crowd.css draws votes on any element. @param {Row[]} rows */
export function marksOf(rows) {
  if (!rows.length) return {};
  const sum = (/** @type {"votes" | "share"} */ name) => rows.reduce((total, row) => total + row[name], 0);
  return {
    "data-votes": sum("votes") ? SHORT.format(sum("votes")) : "✓",
    "data-share": Math.ceil(sum("share") * 10),
    "data-own-vote": rows.some(({ own }) => own),
  };
}

/** What a view is given as `tally`. See docs/reference/views.md. @param {import("./voter.js").Voter} voter @returns {Tally} */
export function tallyOf(voter) {
  const rows = rowsOf(voter);
  /** @type {Map<string, Row[]>} */
  const byPlace = new Map();
  for (const row of rows) {
    const at = place(row.action.row, row.action.col);
    byPlace.set(at, [...(byPlace.get(at) ?? []), row]);
  }
  return {
    rows,
    mark: (action) => marksOf(rows.filter(({ key }) => key === voter.actions.keyOf(action))),
    markCell: (row, col) => marksOf(byPlace.get(place(row, col)) ?? []),
    heat: (over, { rows: height, cols: width }) =>
      [...byPlace].map(([at, here]) => {
        const { row, col, kind } = here[0].action;
        // A program can vote for a cell that the board does not have.
        if (!(row >= 0 && row < height && col >= 0 && col < width)) return null;
        return html`<i key=${at} class="vote-heat" data-kind=${kind} style=${over(row, col, 1, 1)} ...${marksOf(here)} />`;
      }),
  };
}
