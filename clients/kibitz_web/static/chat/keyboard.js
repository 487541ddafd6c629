// A phone's keyboard covers half of the page, and the browser then slides the page up to show the field.

import { useLayoutEffect, useState } from "../app/preact.js";

/** With less than this left, the whole sheet would hide the board. */
const CRAMPED_PX = 480;
/** A browser's own bars come and go too, but are lower than this. */
const LOWEST_KEYBOARD_PX = 120;

/**
 * Keeps the open sheet on top of the keyboard, and the board in the space above the sheet. Gives whether the
 * keyboard leaves so little room that the sheet must shrink.
 * @param {{current: HTMLElement | null}} sheet @param {boolean} isOpen
 */
export function useKeyboard(sheet, isOpen) {
  const [isCramped, setCramped] = useState(false);
  useLayoutEffect(() => {
    const [panel, seen] = [sheet.current, visualViewport];
    if (!isOpen || !panel || !seen) return;
    // Some browsers shrink the whole window for the keyboard, so its full height must be remembered.
    let [width, fullHeight] = [innerWidth, innerHeight];
    const follow = () => {
      [width, fullHeight] = [innerWidth, Math.max(innerHeight, width === innerWidth ? fullHeight : 0)];
      const types = Boolean(panel.querySelector(".chat-field input:focus"));
      const covered = types ? Math.max(0, innerHeight - seen.height - seen.offsetTop) : 0;
      panel.style.setProperty("--keyboard", `${covered}px`);
      setCramped(types && seen.height * seen.scale < Math.min(CRAMPED_PX, fullHeight - LOWEST_KEYBOARD_PX));
    };
    const listening = new AbortController();
    for (const name of ["resize", "scroll"]) seen.addEventListener(name, follow, { signal: listening.signal });
    panel.addEventListener("focusin", follow, { signal: listening.signal });
    return () => {
      listening.abort();
      panel.style.removeProperty("--keyboard");
      setCramped(false);
    };
  }, [isOpen]);
  useLayoutEffect(() => {
    const board = document.querySelector(".room .stage");
    const isBeside = Number(sheet.current?.offsetLeft) > 0;
    if (!isOpen || !board || (isBeside && !isCramped)) return;
    const before = scrollY;
    scrollBy(0, board.getBoundingClientRect().top - (visualViewport?.offsetTop ?? 0));
    return () => scrollTo(0, before);
  }, [isOpen, isCramped]);
  return isCramped;
}
