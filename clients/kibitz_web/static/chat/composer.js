import { spanText } from "../app/format.js";
import { html, useId, useRef, useState } from "../app/preact.js";
import { inPlainWords } from "../app/refusals.js";
import { site } from "../app/server.js";
import { isFinished } from "../kibitz.js";
import { LONGEST_LINE, react, say } from "./speaking.js";

const COUNTED_FROM = 160;

/** Whether the audience's lines are kept from this seat, as the server decides it. @param {RoomProps} props */
export function stillPlays({ live, view: { room } }) {
  const own = room.seats[live.you?.seat ?? ""];
  if (!own || own.plays === false || own.waiting || room.phase !== "playing" || room.mode === "crowd") return false;
  return room.mode !== "race" || Boolean(live.board && !isFinished(live.board));
}

/** A seat cannot react in a delayed room, and the spectators' reactions are to moves long past. @param {RoomProps} props */
export const hasReactions = ({ live, view }) => !(live.you && view.room.delay_ms);

/** @param {RoomProps} props */
function whoReads(props) {
  const { live, view } = props;
  const { room } = view;
  const later = live.you && room.delay_ms ? ` Spectators get yours ${spanText(room.delay_ms)} later.` : "";
  if (stillPlays(props)) return `Everyone reads your lines. The audience's come to you when the round ends.${later}`;
  const hostSitsOut = live.you?.seat === room.host && room.seats[room.host].plays === false;
  // Someone who is behind cannot tell whether a round is in play.
  const mayBeInPlay = room.phase === "playing" || (!live.you && room.delay_ms);
  if (mayBeInPlay && room.mode !== "crowd" && !hostSitsOut)
    return `The audience reads your lines now, and the players when the round ends.${later}`;
  return `Everyone reads your lines.${later}`;
}

/** Keeps the focus where it is, so that Enter still goes to the game or the field. @param {Event} event */
const keepFocus = (event) => event.preventDefault();

/** The field for a line, and the buttons for reactions. @param {RoomProps} props */
export function Composer(props) {
  const { live, view } = props;
  const { slow_ms, host } = view.room;
  const id = useId();
  const [text, setText] = useState("");
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState(false);
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  const explain = (/** @type {Error} */ error) => setProblem(inPlainWords(error));
  const send = async (/** @type {FormEvent} */ event) => {
    event.preventDefault();
    const sent = field.current?.value ?? "";
    if (busy || !sent.trim()) return;
    setBusy(true);
    setProblem("");
    // What was typed meanwhile is the start of the next line.
    const clear = () => setText((typed) => (typed.startsWith(sent) ? typed.slice(sent.length) : typed));
    await say(live, sent.trim()).then(clear, explain);
    setBusy(false);
  };
  const left = LONGEST_LINE - [...text.trim()].length;
  const slow = slow_ms && live.you?.seat !== host ? ` Slow mode: one line in ${spanText(slow_ms)}.` : "";
  return html`<form class="chat-composer" onSubmit=${send}>
    ${problem && html`<p class="problem" role="alert">${problem}</p>`}
    <div class="field chat-field">
      <input
        ref=${field}
        aria-label="Say something"
        aria-describedby=${id}
        placeholder="Say something"
        autocomplete="off"
        enterkeyhint="send"
        dir="auto"
        value=${text}
        onInput=${(/** @type {FieldEvent} */ event) => setText(event.currentTarget.value)}
      />
      ${left <= LONGEST_LINE - COUNTED_FROM && html`<small class=${left < 0 ? "urgent" : ""}>${left}<span class="unseen"> characters left</span></small>`}
      <button class="button" aria-busy=${busy} onMouseDown=${keepFocus}>Send</button>
    </div>
    <small id=${id}>${whoReads(props)}${slow}</small>
    ${
      hasReactions(props) &&
      html`<div class="chat-reactions" role="group" aria-label="React">
        ${site.server.reactions.map(
          (/** @type {string} */ emoji) => html`<button
            type="button"
            class="button bare"
            onMouseDown=${keepFocus}
            onClick=${() => react(live, emoji).catch(explain)}
          >${emoji}</button>`,
        )}
      </div>`
    }
  </form>`;
}
