import { useLoad } from "../../app/hooks.js";
import { html } from "../../app/preact.js";
import { binder, Switch } from "../../ui/fields.js";
import { Loaded } from "../../ui/states.js";

/** Most visits never need the list's editor, so it loads when it is asked for. @param {OptionsProps} props */
function OwnWords(props) {
  const show = (/** @type {Json} */ module) => html`<${module.default} ...${props} />`;
  return html`<${Loaded} from=${useLoad(() => import("./own-words.js"), [])} show=${show} />`;
}

/** @param {OptionsProps} props */
export function Options(props) {
  const { value, onChange } = props;
  const { words, language, ...others } = value;
  const own = words !== undefined;
  const bound = binder(value, onChange);
  const hard = html`<${Switch} label="Hard mode" hint="Every guess must use what earlier ones proved." ...${bound("hard")} />`;
  if (props.mode === "crowd") return hard;
  return html`
    <${Switch}
      label="Use my own words"
      hint="In any language. Each round takes the next one, in a shuffled order."
      value=${own}
      onChange=${(/** @type {boolean} */ on) => onChange(on ? { ...value, words: "" } : others)}
    />
    ${own && html`<${OwnWords} ...${props} />`}
    ${hard}
    <${Switch}
      label="Real words only"
      hint=${own ? "A guess must be on your list, or in this server's dictionary." : "A guess must be in the dictionary."}
      ...${bound("known_words_only")}
    />
    <p><a href="#/word">Set a word for a friend</a></p>`;
}
