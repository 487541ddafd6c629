import { humanised } from "../../app/format.js";
import { html, useLayoutEffect } from "../../app/preact.js";
import { binder, Choice, NumberField, Switch } from "../../ui/fields.js";

/** @type {Record<string, {rows: number, cols: number, mines: number}>} */
export const DIFFICULTIES = {
  beginner: { rows: 9, cols: 9, mines: 10 },
  intermediate: { rows: 16, cols: 16, mines: 40 },
  expert: { rows: 16, cols: 30, mines: 99 },
};

const CHOICES = Object.fromEntries([...Object.keys(DIFFICULTIES), "custom"].map((name) => [name, humanised(name)]));

/** @param {OptionsProps} props */
export function Options({ mode, value, onChange }) {
  const { difficulty = "beginner", no_guess } = value;
  const custom = "rows" in value;
  // A race starts with its centre open, which can be most of a beginner board.
  useLayoutEffect(() => {
    if (mode === "race" && !custom && !value.difficulty) onChange({ ...value, difficulty: "intermediate" });
  }, [mode]);
  const { rows, cols, mines } = DIFFICULTIES[difficulty];
  const choose = (/** @type {string} */ name) =>
    onChange(name === "custom" ? { rows, cols, mines, no_guess } : { difficulty: name, no_guess });
  const bound = binder(value, onChange);
  return html`
    <${Choice}
      label="Difficulty"
      choices=${CHOICES}
      value=${custom ? "custom" : difficulty}
      hint=${!custom && `${cols} × ${rows}, with ${mines} mines.`}
      onChange=${choose}
    />
    ${
      custom &&
      html`<div class="columns">
        <${NumberField} label="Rows" required min="1" max="128" ...${bound("rows")} />
        <${NumberField} label="Columns" required min="1" max="128" ...${bound("cols")} />
        <${NumberField} label="Mines" required min="0" max=${value.rows * value.cols - 1 || 0} ...${bound("mines")} />
      </div>`
    }
    <${Switch}
      label="No guessing"
      hint="Logic alone clears the board."
      ...${bound("no_guess")}
      value=${no_guess ?? mode === "race"}
    />`;
}
