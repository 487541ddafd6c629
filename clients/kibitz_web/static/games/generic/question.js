// A view's `prompt` and `choices`.

import { useAnnouncement } from "../../app/hooks.js";
import { html } from "../../app/preact.js";
import { inputsOf } from "./drafts.js";

/** @type {Record<string, string>} */
const VERDICTS = { "✓": "right", "✗": "wrong" };

/** @param {{text: string}} props */
export function Prompt({ text }) {
  useAnnouncement(text);
  return html`<h2 class="generic-prompt" dir="auto" data-long=${text.length > 80}>${text}</h2>`;
}

/** The menu's item for each choice, if it has one for all of them. @param {string[] | undefined} choices @param {Json[]} items */
export function answersTo(choices = [], items) {
  const answers = choices.flatMap((text) => items.find((item) => item.label === text && !inputsOf(item).length) ?? []);
  return new Set(answers).size === choices.length ? answers : [];
}

/** Whoever can answer gets buttons where everyone else has the texts. @param {{choices: string[], answers: Json[], move: Send, tally?: Tally}} props */
export const Choices = ({ choices, answers, move, tally }) => html`<ul class="generic-choices" aria-label="Choices">
  ${choices.map(
    (text, index) => html`<li key=${`${index} ${text}`} dir="auto">
      ${
        answers[index]
          ? html`<button
            class="button"
            data-does=${JSON.stringify(answers[index].action)}
            ...${tally?.mark(answers[index].action)}
            onClick=${() => move(answers[index].action)}
          >${text}</button>`
          : html`<span data-verdict=${VERDICTS[text[0]]}>${text}</span>`
      }
    </li>`,
  )}
</ul>`;
