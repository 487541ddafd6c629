import { html, render } from "../app/preact.js";
import { Dialog } from "./dialog.js";

/** @returns {HTMLDialogElement | null} */
const openQuestion = () => document.querySelector(".question > dialog[open]");

/**
 * Asks before something that cannot be undone. The safe answer has the focus, and closing the question is a no.
 * @param {{title: string, text: string, yes: string}} question @returns {Promise<boolean>}
 */
export function ask({ title, text, yes }) {
  if (openQuestion()) return Promise.resolve(false);
  const holder = document.body.appendChild(Object.assign(document.createElement("div"), { className: "question" }));
  return new Promise((resolve) => {
    let agreed = false;
    const show = (/** @type {() => void} */ close) => {
      const agree = () => {
        agreed = true;
        close();
      };
      return html`<p>${text}</p>
        <div class="row">
          <button class="button" onClick=${close}>Cancel</button>
          <button class="button primary" onClick=${agree}>${yes}</button>
        </div>`;
    };
    const answer = () => {
      render(null, holder);
      holder.remove();
      resolve(agreed);
    };
    render(html`<${Dialog} title=${title} show=${show} onClose=${answer} />`, holder);
  });
}

/** Withdraws the open question, because what it asked about has passed. */
export const withdrawQuestion = () => openQuestion()?.close();

addEventListener("hashchange", withdrawQuestion);
