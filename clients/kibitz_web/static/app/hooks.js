import { announce } from "./notices.js";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "./preact.js";

export function useRedraw() {
  const [, setCount] = useState(0);
  return () => setCount((count) => count + 1);
}

/** Is among `listeners` while the component lives, and redraws when called. @param {Set<() => void>} listeners */
export function useRedrawBy(listeners) {
  const redraw = useRedraw();
  useLayoutEffect(() => {
    listeners.add(redraw);
    return () => listeners.delete(redraw);
  }, []);
}

/** Redraws every `ms`, unless that is 0. @param {number} ms */
export function useTicker(ms) {
  const redraw = useRedraw();
  useEffect(() => {
    const timer = ms ? setInterval(redraw, ms) : undefined;
    return () => clearInterval(timer);
  }, [ms]);
}

/**
 * Loads when `inputs` change, and again after each `everyMs`. A failed refresh keeps the last value.
 * @template T @param {() => Promise<T>} load @param {unknown[]} inputs
 * @returns {{value?: T, error?: Error & {code?: string}, retry(): void}}
 */
export function useLoad(load, inputs, everyMs = 0) {
  const [tries, setTries] = useState(0);
  const redraw = useRedraw();
  const result = useMemo(() => ({}), [...inputs, tries]);
  useLayoutEffect(() => {
    let wanted = true;
    const run = async () => {
      if (!wanted) return;
      try {
        if (!(document.hidden && "value" in result)) Object.assign(result, { value: await load(), error: undefined });
      } catch (error) {
        Object.assign(result, { error });
      }
      if (wanted) redraw();
      if (everyMs) setTimeout(run, everyMs);
    };
    run();
    return () => {
      wanted = false;
    };
  }, [result]);
  return { ...result, retry: () => setTries(tries + 1) };
}

/** Keeps a room open while the component lives, and redraws as it changes. @param {() => Room} open */
export function useRoom(open) {
  const [live] = useState(open);
  const redraw = useRedraw();
  useLayoutEffect(() => {
    const stop = live.subscribe(({ type }) => ["ack", "tick", "pong", "chat", "reactions"].includes(type) || redraw());
    return () => {
      stop();
      live.close();
    };
  }, []);
  return live;
}

const TAKES_KEYS = "input:not([readonly], [type=checkbox]), select, textarea, dialog";

/**
 * Hears the keys that are not meant for a form, a dialog or the browser.
 * @param {(event: KeyboardEvent) => void} hear
 */
export function useKeys(hear) {
  const latest = useRef(hear);
  latest.current = hear;
  useLayoutEffect(() => {
    const listen = (/** @type {KeyboardEvent} */ event) => {
      const taken = /** @type {Element} */ (event.target).closest(TAKES_KEYS);
      // Option and AltGr type letters such as ł, which are no shortcuts.
      const typesLetter = event.altKey && /^(Dead|(?![a-z])\p{L})$/iu.test(event.key);
      const shortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !typesLetter);
      if (!(taken || shortcut)) latest.current(event);
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
}

/** Tells screen readers each time that `text` changes. @param {string | false | undefined} text */
export function useAnnouncement(text) {
  useEffect(() => {
    if (text) announce(text);
  }, [text]);
}

/** @param {string} title */
export function useTitle(title) {
  useEffect(() => {
    document.title = `${title} · Kibitz`;
  }, [title]);
}
