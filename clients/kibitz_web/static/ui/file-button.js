import { html } from "../app/preact.js";

/** @param {{onFile(file: File): unknown}} props */
export function FileButton({ onFile }) {
  const open = async (/** @type {FieldEvent} */ { currentTarget: picker }) => {
    const [file] = picker.files ?? [];
    if (file) await onFile(file);
    // So that the same file can be chosen again once it has been corrected.
    picker.value = "";
  };
  return html`<label class="button small file">Open a file<input class="unseen" type="file" onChange=${open} /></label>`;
}
