// Compares actions as the server's tally does, and names them in a player's words.

import { humanised } from "../app/format.js";
import { variants } from "../ui/schema-fields.js";

/** @param {Json} action */
const spotOf = ({ row, col }) =>
  [Number.isInteger(row) && `row ${row + 1}`, Number.isInteger(col) && `column ${col + 1}`].filter(Boolean).join(", ");

/** What the built-in games call their moves, where a menu does not say. @type {Record<string, (action: Json) => string | undefined>} */
const NAMES = {
  minesweeper({ kind, on, ...spot }) {
    const verb = { reveal: "Open", chord: "Open around", flag: on === false ? "Unflag" : "Flag" }[String(kind)];
    return verb && `${verb} ${spotOf(spot)}`;
  },
  wordle: ({ word }) => word?.toUpperCase(),
};

/** @param {string} _name @param {Json} value */
const inOrder = (_name, value) =>
  value?.constructor === Object
    ? Object.fromEntries(
        Object.keys(value)
          .sort()
          .map((name) => [name, value[name] ?? undefined]),
      )
    : value;

/** The actions of one game. */
export class Actions {
  #game;
  /** By kind. The tally leaves these out, and a view may spell them. @type {Map<string, Json>} */
  #defaults = new Map();

  /** @param {Json} game */
  constructor(game) {
    this.#game = game;
    for (const { properties: { kind, ...inputs } = /** @type {Json} */ ({}) } of variants(game.actions)) {
      const defaults = Object.entries(inputs).map(([name, input]) => [name, /** @type {Json} */ (input).default]);
      if (kind) this.#defaults.set(kind.const ?? kind.enum[0], Object.fromEntries(defaults));
    }
  }

  /** The same text for an action, however it is spelt. @param {Json} action */
  keyOf = (action) => JSON.stringify({ ...this.#defaults.get(action.kind), ...action }, inOrder);

  /** @param {Json} action @param {Json[]} menu What the board offered when the action was chosen. @returns {string} */
  nameOf(action, menu) {
    const key = this.keyOf(action);
    const item = menu.find((each) => this.keyOf(each.action) === key);
    // Brackets hold a choice's details, which the board shows already.
    if (item) return item.label.replace(/ \(.*\)$/, "");
    const { kind, row, col, ...rest } = { ...this.#defaults.get(action.kind), ...action };
    const values = Object.entries(rest)
      .filter(([, value]) => value !== undefined && value !== null && value !== "")
      .map(([name, value]) => {
        if (typeof value === "boolean") return `${humanised(name).toLowerCase()} ${value ? "on" : "off"}`;
        return typeof value === "object" ? JSON.stringify(value) : String(value);
      });
    const details = [spotOf(action), ...values].filter(Boolean).join(", ");
    return NAMES[this.#game.name]?.(action) ?? `${humanised(kind)} ${details}`.trim();
  }
}
