// Form fields made from a JSON Schema, for games that bring no form of their own.

import { humanised } from "../app/format.js";
import { html, useId } from "../app/preact.js";
import { DocumentField } from "./document-field.js";
import { Choice, Field, NumberField, Switch } from "./fields.js";

/**
 * The schemas that `schema` allows, with references followed and null left out.
 * @param {Json} schema @param {Json} root @returns {Json[]}
 */
export function variants(schema, root = schema) {
  const { $ref, anyOf, oneOf, ...rest } = schema;
  const parts = $ref ? [root.$defs[$ref.split("/").pop()]] : (anyOf ?? oneOf);
  if (!parts) return schema.type === "null" ? [] : [schema];
  return parts
    .flatMap((/** @type {Json} */ part) => variants(part, root))
    .map((/** @type {Json} */ part) => ({ ...part, ...rest }));
}

/** @param {{label: string, hint?: string, required: boolean, value: unknown, onChange(value: unknown): void}} props */
function JsonField({ label, hint, required, value, onChange }) {
  const id = useId();
  const read = (/** @type {FieldEvent} */ { currentTarget: input }) => {
    try {
      onChange(input.value.trim() ? JSON.parse(input.value) : undefined);
      input.setCustomValidity("");
    } catch {
      input.setCustomValidity("Write this as JSON, such as [1, 2].");
    }
  };
  return html`<div class="field">
    <label for=${id}>${label}</label>
    <input id=${id} placeholder="JSON" required=${required} defaultValue=${JSON.stringify(value)} onInput=${read} />
    ${hint && html`<small>${hint}</small>`}
  </div>`;
}

/**
 * @param {{name: string, schema: Json, root: Json, required: boolean,
 *   value: any, onChange(value: unknown): void}} props
 */
function SchemaField({ name, schema, root, required, value, onChange }) {
  const [first, ...others] = variants(schema, root);
  const rules = others.length || !first ? schema : first;
  const common = { label: humanised(name), hint: rules.description, value: value ?? rules.default ?? undefined };
  if (rules.enum) {
    const choices = Object.fromEntries(
      rules.enum.map((/** @type {unknown} */ item) => [item, humanised(String(item))]),
    );
    const pick = (/** @type {string} */ text) =>
      onChange(rules.enum.find((/** @type {unknown} */ item) => String(item) === text));
    return html`<${Choice} ...${common} choices=${choices} onChange=${pick} />`;
  }
  if (rules.type === "boolean") return html`<${Switch} ...${common} onChange=${onChange} />`;
  if (rules.type === "integer" || rules.type === "number") {
    const limits = { min: rules.minimum, max: rules.maximum, step: rules.type === "integer" ? 1 : "any" };
    return html`<${NumberField} ...${common} ...${limits} required=${required} onChange=${onChange} />`;
  }
  if (rules.type === "string" && rules.contentMediaType) {
    // An emptied box is sent as it is, so that nobody plays the default by mistake.
    const edit = (/** @type {string} */ text) => onChange(text || (rules.default ? "" : undefined));
    return html`<${DocumentField} ...${common} required=${required} most=${rules.maxLength} onChange=${edit} />`;
  }
  if (rules.type === "string") {
    const edit = (/** @type {string} */ text) => onChange(text || undefined);
    return html`<${Field}
      ...${common}
      value=${value ?? ""}
      placeholder=${rules.default}
      maxlength=${rules.maxLength}
      required=${required}
      onChange=${edit}
    />`;
  }
  return html`<${JsonField} ...${common} required=${required} onChange=${onChange} />`;
}

/**
 * Fields for the named properties of an object's schema.
 * @param {{schema: Json, root: Json, names: string[], value: Json, onChange(value: Json): void}} props
 */
export const SchemaFields = ({ schema, root, names, value, onChange }) =>
  names.map(
    (name) => html`<${SchemaField}
      key=${name}
      name=${name}
      schema=${schema.properties?.[name] ?? { type: "string" }}
      root=${root}
      required=${schema.required?.includes(name)}
      value=${value[name]}
      onChange=${(/** @type {unknown} */ item) => onChange({ ...value, [name]: item })}
    />`,
  );
