import { announce, toast } from "../app/notices.js";
import { html, useEffect, useId, useState } from "../app/preact.js";
import { Icon } from "./icon.js";

/**
 * Over plain HTTP there is no `navigator.clipboard`, but the older command works.
 * @param {string} text @param {HTMLElement} button
 */
async function copy(text, button) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const source = Object.assign(document.createElement("textarea"), {
    value: text,
    readOnly: true,
    className: "unseen",
  });
  button.after(source);
  source.select();
  const copied = document.execCommand("copy");
  source.remove();
  button.focus();
  if (!copied) throw new Error("not copied");
}

/** @param {{text: string, label: string, look?: string, iconOnly?: boolean}} props */
export function CopyButton({ text, label, look = "", iconOnly }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    announce("Copied");
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);
  const onClick = (/** @type {FieldEvent} */ event) =>
    copy(text, event.currentTarget).then(
      () => setCopied(true),
      () => toast("This browser would not copy. Select the text and copy it yourself."),
    );
  return html`<button type="button" class="button ${look}" aria-label=${iconOnly && label} onClick=${onClick}>
    <${Icon} name=${copied ? "check" : "copy"} />${!iconOnly && (copied ? "Copied" : label)}
  </button>`;
}

/** @param {{label: string, link: string, hint?: string}} props */
export function LinkField({ label, link, hint }) {
  const id = useId();
  return html`<div class="field">
    <label for=${id}>${label}</label>
    <div class="link-field">
      <input
        id=${id}
        readonly
        value=${link}
        onFocus=${(/** @type {FieldEvent} */ event) => event.currentTarget.select()}
      />
      <${CopyButton} text=${link} label="Copy ${label.toLowerCase()}" iconOnly />
    </div>
    ${hint && html`<small>${hint}</small>`}
  </div>`;
}
