import { html, useId, useState } from "../../app/preact.js";
import { Field } from "../../ui/fields.js";
import { variants } from "../../ui/schema-fields.js";

const OTHER = "other";
const names = new Intl.DisplayNames("en", { type: "language" });

/**
 * Offers the languages that the server has rules for, and takes any other by its tag.
 * @param {{game: Json, none: string, value?: string, onChange(tag?: string): void}} props
 */
export function LanguageField({ game, none, value = "", onChange }) {
  const id = useId();
  const [schema] = variants(game.options);
  /** @type {string[]} */
  const tags = variants(schema.properties.language, game.options)[0].examples;
  const choices = tags.map((tag) => [names.of(tag), tag]).sort();
  const [other, setOther] = useState(Boolean(value) && !tags.includes(value));
  const choose = (/** @type {FieldEvent} */ { currentTarget: { value: choice } }) => {
    setOther(choice === OTHER);
    onChange(tags.includes(choice) ? choice : undefined);
  };
  return html`<div class="field">
      <label for=${id}>Language</label>
      <select id=${id} value=${other ? OTHER : value} onChange=${choose}>
        <option value="">${none}</option>
        ${choices.map(([name, tag]) => html`<option value=${tag}>${name}</option>`)}
        <option value=${OTHER}>Another language</option>
      </select>
    </div>
    ${
      other &&
      html`<${Field}
        label="Language code"
        hint="Such as nl for Dutch, or ja for Japanese."
        required
        autocapitalize="none"
        value=${value}
        onChange=${(/** @type {string} */ tag) => onChange(tag || undefined)}
      />`
    }`;
}
