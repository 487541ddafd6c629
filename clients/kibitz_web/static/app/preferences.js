import { recall, remember } from "./storage.js";

const DEFAULTS = { name: "", public: false, theme: "system", colourBlind: false, calm: false };
const dark = matchMedia("(prefers-color-scheme: dark)");
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export const preferences = () => ({ ...DEFAULTS, ...recall("preferences") });

/** @param {Partial<typeof DEFAULTS>} changes */
export function prefer(changes) {
  remember("preferences", { ...preferences(), ...changes });
  applyLook();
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
dark.addEventListener("change", applyLook);
calm.addEventListener("change", applyLook);
