// A game's moves as buttons and forms: from its menu, or from the schema of its actions.

import { humanised, range } from "../../app/format.js";
import { html, useState } from "../../app/preact.js";
import { Form } from "../../ui/fields.js";
import { SchemaFields, variants } from "../../ui/schema-fields.js";
import { inputsOf } from "./drafts.js";
import { sizeOf } from "./places.js";

/** @typedef {{name: string, label: string, schema: Json, inputs: string[], needs: string}} Kind */

/** @param {Json} game @returns {Kind[]} */
export const kindsOf = (game) =>
  variants(game.actions).flatMap((schema) => {
    const { kind, ...inputs } = schema.properties ?? {};
    if (!kind) return [];
    const name = kind.const ?? kind.enum[0];
    const needed = (schema.required ?? []).filter((/** @type {string} */ field) => field !== "kind");
    return { name, label: humanised(name), schema, inputs: Object.keys(inputs), needs: String(needed.sort()) };
  });

/** Whether a tap on the grid says all that this kind of action needs. @param {Kind} kind @param {Board} board */
export function isTapped({ needs }, board) {
  // Without its size, a grid ends at its last cell, and the columns beyond could never be played.
  const isSized = Number.isInteger(board.fields.rows) && Number.isInteger(board.fields.cols);
  return sizeOf(board).rows > 0 && (needs === "col,row" || (isSized && ["col", "row"].includes(needs)));
}

/** The menu that a kind of action amounts to, if it needs only a column or only a row. @param {Kind} kind @param {Board} board */
export function linesOf({ name, needs }, board) {
  const { rows, cols } = sizeOf(board);
  return range({ col: cols, row: rows }[needs] ?? 0).map((index) => ({
    label: `${needs === "col" ? "Column" : "Row"} ${index + 1}`,
    action: { kind: name, [needs]: index },
  }));
}

/**
 * The items of a board's menu that this seat may choose.
 * @param {Board | undefined} board @param {string | null} seat @returns {Json[]}
 */
export const menuOf = (board, seat) =>
  (board?.fields.actions ?? []).filter((/** @type {Json} */ item) => (item.seat ?? seat) === seat);

/**
 * @param {{game: Json, kind: Omit<Kind, "needs">, fixed?: Json, draft?: {value: Json}, move: Send}} props
 */
export function ActionForm({ game, kind, fixed, draft, move }) {
  const [value, setValue] = useState(draft?.value ?? {});
  const [sent, setSent] = useState(0);
  const change = (/** @type {Json} */ typed) => {
    if (draft) draft.value = typed;
    setValue(typed);
  };
  const submit = async () => {
    // A switch that nobody touched is off.
    const switches = kind.inputs.filter((name) => {
      const rules = kind.schema.properties?.[name];
      return rules?.type === "boolean" && !("default" in rules);
    });
    const off = Object.fromEntries(switches.map((name) => [name, false]));
    if (!(await move({ kind: kind.name, ...off, ...fixed, ...value }))) return;
    change({});
    setSent(sent + 1);
  };
  return html`<${Form} submit=${kind.label} look=${kind.inputs.length ? "primary" : ""} onSubmit=${submit}>
    <${SchemaFields}
      key=${sent}
      schema=${kind.schema}
      root=${game.actions}
      names=${kind.inputs}
      value=${value}
      onChange=${change}
    />
  <//>`;
}

/** @param {{game: Json, items: Json[], drafts: Map<Json, import("./drafts.js").Draft>, move: Send, tally?: Tally}} props */
export function Menu({ game, items, drafts, move, tally }) {
  const show = (/** @type {Json} */ item) => {
    const { label, action } = item;
    const [draft, inputs] = [drafts.get(item), inputsOf(item)];
    if (!draft)
      return html`<button class="button" data-does=${JSON.stringify(action)} ...${tally?.mark(action)} onClick=${() => move(action)}>${label}</button>`;
    const schema = kindsOf(game).find(({ name }) => name === action.kind)?.schema;
    // Among several inputs, one that has a default may be left empty.
    const required = inputs.length > 1 ? schema?.required : inputs;
    return html`<${ActionForm}
      key=${draft.key}
      game=${game}
      kind=${{ name: action.kind, label, schema: { ...schema, required }, inputs }}
      fixed=${action}
      draft=${draft}
      move=${move}
    />`;
  };
  return items.length > 0 && html`<div class="generic-forms" role="group" aria-label="Moves">${items.map(show)}</div>`;
}
