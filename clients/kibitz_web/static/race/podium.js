import { drawn } from "../app/format.js";
import { html } from "../app/preact.js";
import { ranked } from "./ranking.js";

/** A game that has one thing to find shows it as `answer` once the round is over. @param {{view: RoomView}} props */
export function RaceAnswer({ view }) {
  const { answer, language } = Object.values(view.boards).find(({ fields }) => fields.answer)?.fields ?? {};
  if (view.room.mode !== "race" || typeof answer !== "string") return null;
  return html`<p class="race-answer">The answer was <bdi lang=${language}>${drawn(answer)}</bdi></p>`;
}

/** A step for each of the first three places, with everyone who shares it. @param {{view: RoomView}} props */
export function Podium({ view }) {
  const placed = ranked(view).filter((racer) => racer.placed);
  const steps = [1, 2, 3].map((place) => placed.filter((racer) => racer.place === place)).filter((tied) => tied.length);
  return html`
    <${RaceAnswer} view=${view} />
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
