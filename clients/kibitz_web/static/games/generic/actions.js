// A game's moves as buttons and forms: from its menu, or from the schema of its actions.

import { humanised } from "../../app/format.js";
import { html, useState } from "../../app/preact.js";
import { Form } from "../../ui/fields.js";
import { SchemaFields, variants } from "../../ui/schema-fields.js";

/** @typedef {{name: string, label: string, schema: Json, inputs: string[], takesPlace: boolean}} Kind */

/** @param {Json} game @returns {Kind[]} */
export const kindsOf = (game) =>
  variants(game.actions).flatMap((schema) => {
    const { kind, ...inputs } = schema.properties ?? {};
    if (!kind) return [];
    const name = kind.const ?? kind.enum[0];
    const needed = (schema.required ?? []).filter((/** @type {string} */ field) => field !== "kind");
    return {
      name,
      label: humanised(name),
      schema,
      inputs: Object.keys(inputs),
      takesPlace: String(needed.sort()) === "col,row",
    };
  });

/**
 * The items of a board's menu that this seat may choose.
 * @param {Board} board @param {string | null} seat @returns {Json[]}
 */
export const menuOf = (board, seat) =>
  (board.fields.actions ?? []).filter((/** @type {Json} */ item) => (item.seat ?? seat) === seat);

/** @param {{game: Json, kind: Pick<Kind, "name" | "label" | "schema" | "inputs">, fixed?: Json, move: Send}} props */
export function ActionForm({ game, kind, fixed, move }) {
  const [value, setValue] = useState({});
  const [sent, setSent] = useState(0);
  const submit = async () => {
    if (!(await move({ kind: kind.name, ...fixed, ...value }))) return;
    setValue({});
    setSent(sent + 1);
  };
  return html`<${Form} submit=${kind.label} look=${kind.inputs.length ? "primary" : ""} onSubmit=${submit}>
    <${SchemaFields}
      key=${sent}
      schema=${kind.schema}
      root=${game.actions}
      names=${kind.inputs}
      value=${value}
      onChange=${setValue}
    />
  <//>`;
}

/** @param {{game: Json, items: Json[], move: Send}} props */
export function Menu({ game, items, move }) {
  const show = (/** @type {Json} */ { label, action, input }) => {
    if (!input) return html`<button class="button" onClick=${() => move(action)}>${label}</button>`;
    const schema = { ...kindsOf(game).find(({ name }) => name === action.kind)?.schema, required: [input] };
    return html`<${ActionForm}
      key=${label}
      game=${game}
      kind=${{ name: action.kind, label, schema, inputs: [input] }}
      fixed=${action}
      move=${move}
    />`;
  };
  return items.length > 0 && html`<div class="generic-forms" role="group" aria-label="Moves">${items.map(show)}</div>`;
}
