// What the player can do today.

import { useKeys } from "../../app/hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../../app/preact.js";
import { Form, NumberField } from "../../ui/fields.js";
import { rangeText } from "./cards.js";

/** @type {Record<string, string>} */
const PROMPTS = { reward: "Book finished. Pick a reward.", offer: "Swap your stationery?" };

/** @param {string} kind @param {Json} fields @returns {string | undefined} */
function hintOf(kind, { player, weapon }) {
  const factor = player.reviewed ? 2.5 : 1;
  const focus = player.damage.map((/** @type {number} */ end) => Math.round((end + weapon.damage) * factor));
  return {
    attack: `${rangeText(focus)} pages`,
    sleep: `+${rangeText(player.heal, weapon.heal)} willpower`,
    flee: "Swap it, −10 max",
    review: "Next attack ×2.5",
    guard: "Lose nothing today",
    rest: "More willpower, for good",
  }[kind];
}

/** @param {{fields: Json, move: Send}} props */
export function Choices({ fields, move }) {
  // A key that is held or hammered must not pick from a menu that the player has not seen.
  const [busy, setBusy] = useState(false);
  const choose = async (/** @type {Json} */ item) => {
    if (busy) return;
    setBusy(true);
    await move(item.action);
    setBusy(false);
  };
  useKeys(
    ({ key, repeat }) =>
      !repeat && /^\d$/.test(key) && fields.actions[Number(key) - 1] && choose(fields.actions[Number(key) - 1]),
  );
  const button = (/** @type {Json} */ item, /** @type {number} */ index) => {
    const [, name, aside] = item.label.match(/^(.*?)(?: \((.*)\))?$/);
    return html`<button
      class="button"
      aria-keyshortcuts=${index + 1}
      aria-disabled=${busy}
      onClick=${() => choose(item)}
    >
      <span>${name} <kbd aria-hidden="true">${index + 1}</kbd></span>
      <small>${aside ?? hintOf(item.action.kind, fields)}</small>
    </button>`;
  };
  return html`
    ${PROMPTS[fields.phase] && html`<h2 class="rogue-prompt">${PROMPTS[fields.phase]}</h2>`}
    <div
      class="rogue-choices"
      role="group"
      aria-label="Moves"
      data-phase=${fields.phase}
    >${fields.actions.map(button)}</div>`;
}

/** @param {{question: Json, move: Send | null}} props */
export function Question({ question, move }) {
  const [value, setValue] = useState(/** @type {number | undefined} */ (undefined));
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => box.current?.querySelector("input")?.focus(), []);
  return html`<section ref=${box} class="card rogue-question">
    <div>
      <small>Get it right to heal. A wrong answer costs half your willpower.</small>
      <h2>${question.text} = ?</h2>
    </div>
    ${
      move &&
      html`<div class="code-form">
        <${Form} submit="Answer" onSubmit=${() => move({ kind: "answer", value })}>
          <${NumberField} label="Your answer" required step="1" inputmode="numeric" onChange=${setValue} />
        <//>
      </div>`
    }
  </section>`;
}
