import { html } from "../../app/preact.js";
import { Switch } from "../../ui/fields.js";

/** @param {OptionsProps} props */
export function Options(props) {
  const { value, onChange } = props;
  const bound = (/** @type {string} */ name) => ({
    value: value[name],
    onChange: (/** @type {boolean} */ on) => onChange({ ...value, [name]: on }),
  });
  return html`
    <${Switch} label="Hard mode" hint="Every guess must use what earlier ones proved." ...${bound("hard")} />
    <${Switch}
      label="Real words only"
      hint="A guess must be in the dictionary."
      ...${bound("known_words_only")}
    />
    <p><a href="#/word">Set a word for a friend</a></p>`;
}
