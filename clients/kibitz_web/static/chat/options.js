// What can be done about one line, and about the chat as a whole.

import { orToast, toast } from "../app/notices.js";
import { html } from "../app/preact.js";
import { BusyButton } from "../ui/busy-button.js";
import { NameField, Switch } from "../ui/fields.js";
import { hideChat, hidePerson, isOwn, mute, speakerOf, useHiding } from "./hiding.js";
import { Said, unstacked } from "./lines.js";

/** @typedef {import("./hiding.js").Person} Person */

const UNDO = "You can undo that in Chat options.";

/** @param {RoomProps & {line: Json, close(): void}} props */
export function LineOptions({ live, view: { room }, line, close }) {
  const person = { id: speakerOf(room, line), name: line.name };
  const muted = useHiding().muted.find((each) => each.id === person.id && each.room === room.id);
  const [hosts, own] = [live.you?.seat === room.host, isOwn(live, line)];
  /** @param {string} label @param {() => unknown} act @param {string} [done] */
  const option = (label, act, done) =>
    html`<${BusyButton} onClick=${async () => {
      await act();
      close();
      if (done) toast(done);
    }}>${label}<//>`;
  return html`<${Said} line=${line} />
    ${hosts && option("Remove this line", () => live.move({ kind: "room.unsay", line: line.id }))}
    ${hosts && !own && option(muted ? "Unmute this person" : "Mute this person", () => mute(live, muted ?? { ...person, room: room.id, line: line.id }, !muted), muted ? "They can speak again." : `They are muted. ${UNDO}`)}
    ${!own && option("Hide this person from me", () => hidePerson(person, true), `Their lines are hidden. ${UNDO}`)}
    ${hosts && !own && html`<small>Someone who is muted cannot speak, react or vote in this room.</small>`}
    ${!hosts && own && html`<small>This line is yours. Only the host can remove it.</small>`}`;
}

/** @param {{title: string, people: Person[], undo: string, onUndo(person: Person): unknown}} props */
const People = ({ title, people, undo, onUndo }) =>
  people.length > 0 &&
  html`<h3>${title}</h3>
    <ul class="chat-people">
      ${people.map(
        (person) => html`<li key=${person.id}>
          <bdi class="chat-name">${unstacked(person.name)}</bdi>
          <button class="button small" aria-label="${undo} ${person.name}" onClick=${() => onUndo(person)}>${undo}</button>
        </li>`,
      )}
    </ul>`;

/** @param {RoomProps} props */
export function ChatOptions({ live, view: { room } }) {
  const { isHidden, hidden, muted } = useHiding();
  return html`
    <${Switch} label="Hide the chat" hint="And the reactions, in every room on this device." value=${isHidden} onChange=${hideChat} />
    ${!live.you && html`<${NameField} hint="It goes with your next lines." />`}
    <${People} title="Hidden from you" people=${hidden} undo="Show" onUndo=${(/** @type {Person} */ person) => hidePerson(person, false)} />
    <${People}
      title="Muted in this room"
      people=${muted.filter((person) => person.room === room.id && live.you?.seat === room.host)}
      undo="Unmute"
      onUndo=${(/** @type {Person} */ person) => orToast(mute(live, person, false))}
    />`;
}
