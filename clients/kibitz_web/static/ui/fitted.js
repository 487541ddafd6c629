import { html, useLayoutEffect, useRef } from "../app/preact.js";

/** Scales what it holds, up or down, to fill the space that it is given. @param {{children: Children}} props */
export function Fitted({ children }) {
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const outer = /** @type {HTMLElement} */ (frame.current);
    const inner = /** @type {HTMLElement} */ (outer.firstElementChild);
    // A transform changes no layout, so this never causes another resize.
    const observer = new ResizeObserver(() => {
      const scale = Math.min(outer.clientWidth / inner.offsetWidth, outer.clientHeight / inner.offsetHeight);
      inner.style.setProperty("--fit", String(scale));
    });
    observer.observe(outer);
    observer.observe(inner);
    return () => observer.disconnect();
  }, []);
  return html`<div class="fitted-frame" ref=${frame}><div>${children}</div></div>`;
}
