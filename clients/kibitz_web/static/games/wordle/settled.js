import { useLoad } from "../../app/hooks.js";
import { useRef } from "../../app/preact.js";

const PAUSE_MS = 300;

/**
 * Like `useLoad`, but waits until the inputs have been still for a moment, as when someone stops typing.
 * @template T @param {() => Promise<T>} load @param {unknown[]} inputs
 */
export function useSettled(load, inputs) {
  const timer = useRef(0);
  const later = () => {
    clearTimeout(timer.current);
    return new Promise((resolve) => {
      timer.current = setTimeout(resolve, PAUSE_MS);
    }).then(load);
  };
  return useLoad(later, inputs);
}
