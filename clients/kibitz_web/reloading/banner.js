// Shows what is wrong with the author's code: over an ordinary page, or in the playground's place for it.

import { html, render } from "../app/preact.js";

/** @typedef {{id: string, kind: string, text: string | null}} Problem */

/** @type {Record<string, [title: string, advice: string]>} */
const WORDS = {
  not_loaded: ["Your game did not load", "Mend it and save. No game is lost."],
  raised: ["Your game raised an exception", "That step was undone. Mend it and save, and then try it again."],
  too_slow: ["Your game took too long", "The room is paused. Mend it and save, and the game goes on."],
  unreadable: [
    "This room no longer fits your code",
    "To carry on, undo the edit or give each new field a default. Or start a new game.",
  ],
  undrawable: ["Your game could not show this room", "Mend it and save, and the game goes on."],
  view: ["Your view failed", "Mend it and save."],
};

/** @type {{server?: Problem | null, view?: Problem | null}} */
const latest = {};
const dismissed = new Set();
const place =
  document.getElementById("exception") ??
  document.body.appendChild(Object.assign(document.createElement("div"), { className: "code-problems" }));

/** @param {{problem: Problem}} props */
function Banner({ problem: { id, kind, text } }) {
  const [title, advice] = WORDS[kind];
  const dismiss = () => {
    dismissed.add(id);
    draw();
  };
  return html`<section class="code-problem" role="alert">
    <h2>${title}</h2>
    <button class="button small" onClick=${dismiss}>Dismiss</button>
    ${text !== null && html`<pre tabindex="0">${text}</pre>`}
    <p>${text === null ? "The details are in the server's terminal." : advice}</p>
  </section>`;
}

function draw() {
  const shown = [latest.server, latest.view].filter((problem) => problem && !dismissed.has(problem.id));
  render(html`${shown.map((problem) => html`<${Banner} key=${problem?.id} problem=${problem} />`)}`, place);
  // A traceback ends with what matters most.
  if (shown[0] === latest.server) place.querySelector("pre")?.scrollTo(0, 1e6);
}

/** @param {"server" | "view"} source @param {Problem | null} problem */
export function showProblem(source, problem) {
  if (latest[source]?.id === problem?.id) return;
  latest[source] = problem;
  draw();
}
