import { rename } from "../app/player.js";
import { html, useId, useState } from "../app/preact.js";
import { preferences, usePreferences } from "../app/preferences.js";
import { inPlainWords } from "../app/refusals.js";
import { site } from "../app/server.js";

/**
 * An input whose other props go to the element.
 * @param {{label: string, hint?: string, onChange(text: string): void} & Json} props
 */
export function Field({ label, hint, onChange, ...input }) {
  const id = useId();
  return html`<div class="field">
    <label for=${id}>${label}</label>
    <input
      id=${id}
      autocomplete="off"
      aria-describedby=${hint && `${id}-hint`}
      onInput=${(/** @type {FieldEvent} */ event) => onChange(event.currentTarget.value)}
      ...${input}
    />
    ${hint && html`<small id="${id}-hint">${hint}</small>`}
  </div>`;
}

/** @param {{label: string, value?: number, onChange(value?: number): void} & Json} props */
export const NumberField = ({ value, onChange, ...rest }) =>
  html`<${Field}
    type="number"
    defaultValue=${value}
    onChange=${(/** @type {string} */ text) => onChange(text === "" ? undefined : Number(text))}
    ...${rest}
  />`;

/** @param {{label: string, hint?: string, value?: boolean, onChange(on: boolean): void}} props */
export function Switch({ label, hint, value = false, onChange }) {
  const id = useId();
  return html`<div class="switch">
    <div><label for=${id}>${label}</label>${hint && html`<small id="${id}-hint">${hint}</small>`}</div>
    <input
      id=${id}
      type="checkbox"
      role="switch"
      checked=${value}
      aria-describedby=${hint && `${id}-hint`}
      onChange=${(/** @type {FieldEvent} */ event) => onChange(event.currentTarget.checked)}
    />
  </div>`;
}

/**
 * One of a few, given as `{value: label}`.
 * @param {{label: string, hint?: string, choices: Json, value: unknown, onChange(value: string): void}} props
 */
export function Choice({ label, hint, choices, value, onChange }) {
  const name = useId();
  return html`<fieldset class="field">
    <legend>${label}</legend>
    <div class="choices">
      ${Object.entries(choices).map(
        ([choice, text]) => html`<label>
          <input type="radio" name=${name} checked=${choice === String(value)} onChange=${() => onChange(choice)} />
          <span>${text}</span>
        </label>`,
      )}
    </div>
    ${hint && html`<small>${hint}</small>`}
  </fieldset>`;
}

/** Edits the player's name, which new seats get. @param {{hint?: string}} props */
export function NameField({ hint }) {
  const { name } = usePreferences();
  if (site.server.accounts) return null;
  return html`<${Field}
    label="Your name"
    hint=${hint}
    maxlength="32"
    autocomplete="nickname"
    value=${name}
    onChange=${rename}
  />`;
}

/** Asks for a name where a game can be started without one, until there is one. */
export function NameIfMissing() {
  const [missing] = useState(!preferences().name.trim() && !site.server.accounts);
  return missing && html`<div class="own-name"><${NameField} hint="It goes on the leaderboards." /></div>`;
}

/**
 * A form that waits for its work, and shows a failure beside its button.
 * @param {{submit: string, onSubmit(): Promise<unknown>, look?: string, disabled?: boolean,
 *   beside?: Children, children?: Children}} props
 */
export function Form({ submit, onSubmit, look = "primary", disabled, beside, children }) {
  const [state, setState] = useState({ busy: false, problem: "" });
  const send = async (/** @type {FormEvent} */ event) => {
    event.preventDefault();
    if (state.busy) return;
    setState({ busy: true, problem: "" });
    const problem = await onSubmit().then(() => "", inPlainWords);
    setState({ busy: false, problem });
  };
  return html`<form class="stack" onSubmit=${send}>
    ${children}
    ${state.problem && html`<p class="problem" role="alert">${state.problem}</p>`}
    <div class="row"><button
      class="button ${look}"
      disabled=${disabled}
      aria-busy=${state.busy}
    >${submit}</button>${beside}</div>
  </form>`;
}

/** Gives the props that tie a field to one of these options. @param {Json} options @param {(options: Json) => void} onChange */
export const binder = (options, onChange) => (/** @type {string} */ name) => ({
  value: options[name],
  onChange: (/** @type {unknown} */ item) => onChange({ ...options, [name]: item }),
});
