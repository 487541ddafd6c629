// A field for a long text, which can be typed, pasted or opened from a file.

import { html, useId, useLayoutEffect, useRef, useState } from "../app/preact.js";
import { FileButton } from "./file-button.js";

/** About what a server takes in one request, and little enough to show in a text box. */
const MOST_FILE_BYTES = 1_000_000;
const NOT_TEXT = "That is not a text file. In a spreadsheet, choose Save As or Download, and then CSV.";
const GUESSED =
  "That file is not UTF-8, so check its accents and other letters. If any is wrong, save it as CSV UTF-8.";

/**
 * Spreadsheets save UTF-8, or UTF-16 with a byte order mark, or the system's old code page, which nothing names.
 * @param {Uint8Array} bytes @returns {{text: string, guessed?: boolean}}
 */
function decoded(bytes) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[String(bytes.subarray(0, 2))];
  try {
    return { text: new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes) };
  } catch {
    return { text: new TextDecoder("windows-1252").decode(bytes), guessed: true };
  }
}

/**
 * A file that cannot be used leaves the text as it was.
 * @param {{label: string, hint?: string, value?: string, required?: boolean, most?: number, onChange(text: string): void}} props
 */
export function DocumentField({ label, hint, value = "", required, most = Infinity, onChange }) {
  const id = useId();
  const area = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const [note, setNote] = useState({ look: "", text: "" });
  const isTooLong = (/** @type {string} */ text) => text.length > most && [...text].length > most;
  const limit = Number.isFinite(most) ? ` It can have ${most.toLocaleString("en-GB")} characters.` : "";
  useLayoutEffect(() => area.current?.setCustomValidity(isTooLong(value) ? `This is too long.${limit}` : ""));
  // Reading a file takes a moment, in which the form's other fields may change.
  const latest = useRef(onChange);
  latest.current = onChange;

  const change = (/** @type {string} */ text, warning = "") => {
    setNote({ look: "warning", text: warning });
    latest.current(text);
  };
  const open = async (/** @type {File} */ file) => {
    const refuse = (/** @type {string} */ text) => setNote({ look: "problem", text });
    const bytes = await file
      .slice(0, MOST_FILE_BYTES)
      .arrayBuffer()
      .catch(() => null);
    if (!bytes) return refuse("That file could not be read.");
    const { text, guessed } = decoded(new Uint8Array(bytes));
    if (text.includes("\0")) return refuse(NOT_TEXT);
    if (!text.trim()) return refuse("That file is empty.");
    if (file.size > MOST_FILE_BYTES || isTooLong(text)) return refuse(`That file is too long.${limit}`);
    change(text, guessed ? GUESSED : "");
  };
  return html`<div class="field">
    <label for=${id}>${label}</label>
    <textarea
      ref=${area}
      id=${id}
      rows="7"
      dir="auto"
      wrap="off"
      required=${required}
      spellcheck=${false}
      aria-describedby=${hint && `${id}-hint`}
      value=${value}
      onInput=${(/** @type {FieldEvent} */ event) => change(event.currentTarget.value)}
    />
    ${hint && html`<small id="${id}-hint">${hint}</small>`}
    <${FileButton} onFile=${open} />
    ${note.text && html`<p class=${note.look} role="alert">${note.text}</p>`}
  </div>`;
}
