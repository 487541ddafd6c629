import { html, useId, useLayoutEffect, useRef, useState } from "../app/preact.js";
import { Icon } from "./icon.js";

/** @typedef {(close: () => void) => Children} Contents */

/** @param {{title: string, show: Contents, onClose(): void}} props */
export function Dialog({ title, show, onClose }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  const close = () => dialog.current?.close();
  // The second half of a double click on the button that opened it lands on the backdrop too.
  const onPress = (/** @type {MouseEvent} */ event) => event.target === dialog.current && event.detail < 2 && close();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return html`<dialog ref=${dialog} aria-labelledby=${id} onClose=${onClose} onMouseDown=${onPress}>
    <div class="stack">
      <h2 id=${id}>${title}</h2>
      ${show(close)}
      <button class="button bare close" aria-label="Close" onClick=${close}><${Icon} name="close" /></button>
    </div>
  </dialog>`;
}

/**
 * A button that opens a dialog. With `icon`, the title is its name.
 * @param {{title: string, show: Contents, icon?: string, look?: string, children?: Children}} props
 */
export function DialogButton({ title, show, icon, look = "", children = title }) {
  const [open, setOpen] = useState(false);
  return html`
    <button
      type="button"
      class="button ${icon ? "bare" : look}"
      aria-label=${icon && title}
      aria-haspopup="dialog"
      onClick=${() => setOpen(true)}
    >
      ${icon ? html`<${Icon} name=${icon} />` : children}
    </button>
    ${open && html`<${Dialog} title=${title} show=${show} onClose=${() => setOpen(false)} />`}`;
}
