import { orToast } from "../app/notices.js";
import { html, useState } from "../app/preact.js";

/**
 * A button that shows its work going on, and toasts a failure.
 * @param {{onClick(): Promise<unknown>, look?: string} & Json} props
 */
export function BusyButton({ onClick, look = "", ...button }) {
  const [busy, setBusy] = useState(false);
  const work = async () => {
    if (busy) return;
    setBusy(true);
    await orToast(onClick());
    setBusy(false);
  };
  return html`<button type="button" class="button ${look}" aria-busy=${busy} onClick=${work} ...${button} />`;
}
