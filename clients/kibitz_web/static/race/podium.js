import { drawn } from "../app/format.js";
import { html } from "../app/preact.js";
import { ranked } from "./ranking.js";

/** A step for each of the first three places, with everyone who shares it. @param {{view: RoomView}} props */
export function Podium({ view }) {
  const placed = ranked(view).filter((racer) => racer.placed);
  const steps = [1, 2, 3].map((place) => placed.filter((racer) => racer.place === place)).filter((tied) => tied.length);
  // A game that has one thing to find shows it under this name once the round is over.
  const { answer, language } = Object.values(view.boards).find(({ fields }) => fields.answer)?.fields ?? {};
  return html`
    ${view.room.mode === "race" && typeof answer === "string" && html`<p class="race-answer">The answer was <bdi lang=${language}>${drawn(answer)}</bdi></p>`}
    <ol class="podium" aria-label="Podium">
      ${steps.map(
        (tied) => html`<li style=${{ "--tied": tied.length }}>
          <div>${tied.map(({ name }) => html`<bdi>${name}</bdi>`)}</div>
          <small>${tied[0].result}</small>
          <b data-place=${tied[0].place}>${tied[0].place}</b>
        </li>`,
      )}
    </ol>`;
}
