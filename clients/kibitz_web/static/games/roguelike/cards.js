// The student, the workbook and the stationery.

import { counted, humanised } from "../../app/format.js";
import { html, useRef } from "../../app/preact.js";
import { Bar, Figures } from "../../ui/figures.js";
import { Icon } from "../../ui/icon.js";

/** @type {Record<string, {name: string, sign: string, skill: string}>} */
const SUBJECTS = {
  philosophy: { name: "Philosophy", sign: "?", skill: "Will take half your willpower" },
  maths: { name: "Maths", sign: "÷", skill: "Will set you a sum" },
  english: { name: "English", sign: "Aa", skill: "Will give you a free attack" },
  korean: { name: "Korean", sign: "가", skill: "Will take a quarter of your willpower" },
  pe: { name: "PE", sign: "PE", skill: "Will raise your maximum willpower" },
};
const DUE_SOON = 5;

/** @param {number[]} range */
const rangeText = ([low, high], plus = 0) => (low === high ? `${low + plus}` : `${low + plus}–${high + plus}`);

/** @param {Json} book @returns {[string, string]} An icon and a sentence. */
function intentOf({ intent, damage, heal, subject }) {
  if (intent === "attack") return ["bolt", `Will take ${rangeText(damage)} willpower`];
  if (intent === "heal") return ["again", `Will undo up to ${heal[1]} solved pages`];
  if (intent === "shield") return ["shield", "Will block your attack"];
  return ["star", SUBJECTS[subject]?.skill ?? "Will use its skill"];
}

/** The last change of a number, which floats up and fades. @param {{value: number}} props */
function Change({ value }) {
  const last = useRef({ value, by: 0, count: 0 });
  if (value !== last.current.value)
    last.current = { value, by: value - last.current.value, count: last.current.count + 1 };
  const { by, count } = last.current;
  return (
    by !== 0 &&
    html`<i key=${count} class="rogue-change" aria-hidden="true" data-text=${by > 0 ? `+${by}` : `−${-by}`} />`
  );
}

/** @param {{name: string, player: Json, weapon: Json}} props */
export const Student = ({ name, player, weapon }) => html`<section class="card stack rogue-student">
  <div class="row apart">
    <h2>${name}</h2>
    ${player.reviewed && html`<span class="badge live">Next attack ×2.5</span>`}
  </div>
  <div class="rogue-meter">
    <${Bar}
      label="Willpower"
      value=${player.hp}
      max=${player.max_hp}
      look=${player.hp * 4 <= player.max_hp ? "low" : ""}
    />
    <${Change} value=${player.hp} />
  </div>
  <${Figures} of=${{
    Understanding: player.level,
    Focus: rangeText(player.damage, weapon.damage),
    Sleep: rangeText(player.heal, weapon.heal),
  }} />
</section>`;

/** @param {{book: Json, fighting: boolean, note?: string}} props */
export function Book({ book, fighting, note }) {
  const subject = SUBJECTS[book.subject];
  const [icon, intent] = intentOf(book);
  return html`<section class="card stack rogue-book" data-subject=${book.subject}>
    <div class="rogue-title">
      <i class="rogue-cover" aria-hidden="true" data-text=${subject?.sign} />
      <div>
        <h2>${book.title}</h2>
        <small>${subject?.name ?? humanised(book.subject)} · ${" "}
          <b class=${book.days_left <= DUE_SOON ? "urgent" : ""}>
            ${book.pages > 0 ? `due in ${counted(book.days_left, "day")}` : "handed in"}
          </b>
        </small>
      </div>
    </div>
    <div class="rogue-meter">
      <${Bar} label="Pages left" value=${book.pages} max=${book.max_pages} look="pages" />
      <${Change} key=${book.title + book.max_pages} value=${book.pages} />
    </div>
    ${
      fighting &&
      html`<p class="rogue-intent" data-intent=${book.intent} aria-live="polite"><${Icon} name=${icon} />${intent}</p>`
    }
    ${note && html`<small>${note}</small>`}
  </section>`;
}

/** @param {{weapon: Json, label: string, note?: string}} props */
export const Weapon = ({ weapon, label, note }) => html`<section class="card rogue-weapon" aria-label=${label}>
  <b class="rogue-grade" data-grade=${weapon.grade}><span class="unseen">Grade </span>${weapon.grade}</b>
  <div>
    <small>${label}</small>
    <h2>${weapon.name}</h2>
    <small><b>+${weapon.damage} Focus, +${weapon.heal} Sleep.</b> ${note}</small>
  </div>
</section>`;
