import { html } from "../app/preact.js";
import { Choice } from "../ui/fields.js";

const DEFAULT_MS = 5000;
const LENGTHS_MS = [3000, DEFAULT_MS, 10_000, 20_000, 60_000];

/** @param {{value?: number, onChange(ms: number): void}} props */
export function PollLength({ value = DEFAULT_MS, onChange }) {
  // A program may have set a length that is not on offer.
  const choices = Object.fromEntries([...LENGTHS_MS, value].map((ms) => [ms, `${ms / 1000} s`]));
  return html`<${Choice}
    label="Time to vote"
    hint="The clock starts at each poll's first vote."
    choices=${choices}
    value=${value}
    onChange=${(/** @type {string} */ ms) => onChange(Number(ms))}
  />`;
}
