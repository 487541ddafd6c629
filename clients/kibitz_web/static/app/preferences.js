import { useRedrawBy } from "./hooks.js";
import { recall, remember } from "./storage.js";

const DEFAULTS = { name: "", public: false, theme: "system", colourBlind: false, calm: false, analysis: true };
const dark = matchMedia("(prefers-color-scheme: dark)");
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export const preferences = () => ({ ...DEFAULTS, ...recall("preferences") });

/** What a spectator asks of a room. It is read at each hello. */
export const spectatorWants = {
  get analysis() {
    return preferences().analysis;
  },
};

/** @param {Partial<typeof DEFAULTS>} changes */
export function prefer(changes) {
  remember("preferences", { ...preferences(), ...changes });
  onChange();
}

/** @type {Set<() => void>} */
const listeners = new Set();

/** The preferences, for a component that must follow them wherever they are changed. */
export function usePreferences() {
  useRedrawBy(listeners);
  return preferences();
}

function onChange() {
  applyLook();
  for (const listener of listeners) listener();
}

export const prefersCalm = () => preferences().calm || calm.matches;

function applyLook() {
  const { theme, colourBlind } = preferences();
  Object.assign(document.documentElement.dataset, {
    theme: theme === "system" ? (dark.matches ? "dark" : "light") : theme,
    palette: colourBlind ? "colour-blind" : "usual",
    motion: prefersCalm() ? "reduced" : "full",
  });
}

applyLook();
// Another tab has changed them.
addEventListener("storage", ({ key }) => key?.endsWith(":preferences") && onChange());
dark.addEventListener("change", applyLook);
calm.addEventListener("change", applyLook);
