import { useLoad, useRedraw } from "../app/hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../app/preact.js";
import { loadStyles } from "../app/styles.js";
import { Icon } from "../ui/icon.js";
import { isOwn, speakerOf, useHiding } from "./hiding.js";

const NEAR_END_PX = 24;
/** No language needs more accents on one letter, and a taller stack would cover other lines. */
const STACKED = /(\p{M}{4})\p{M}+/gu;

/** @param {string} text */
export const unstacked = (text) => text.replace(STACKED, "$1");

/** Whether the chat's styles have come. */
export const useChatStyles = () => Boolean(useLoad(async () => loadStyles("chat/chat.css"), []).value);

/** The lines of those who are not hidden. The rest of the page is not redrawn for a line. @param {RoomProps} props */
export function useLines({ live, view: { room } }) {
  const redraw = useRedraw();
  useLayoutEffect(() => live.subscribe(({ type }) => type === "chat" && redraw()), [live]);
  const hidden = new Set(useHiding().hidden.map(({ id }) => id));
  return live.lines.filter((line) => !hidden.has(speakerOf(room, line)));
}

/** A badge comes before the name, where no name or text can put a likeness of it. @param {{line: Json}} props */
export const Said = ({ line }) => html`<p class="chat-said">
  ${line.host === true ? html`<span class="chat-badge host">Host</span>` : line.seat && html`<span class="chat-badge">Plays</span>`}
  <bdi class="chat-name">${unstacked(line.name)}</bdi>${" "}<bdi class="chat-text">${unstacked(line.text)}</bdi>
</p>`;

/** The lines' buttons are one stop for Tab, and the arrows move between them. @param {KeyboardEvent} event */
function moveFocus(event) {
  const item = /** @type {Element} */ (event.target).closest("li");
  const next = { ArrowUp: item?.previousElementSibling, ArrowDown: item?.nextElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector("button")?.focus();
}

/** It follows the newest line, unless the reader has scrolled back. @param {{live: Room, lines: Json[], onPick(line: Json): void}} props */
export function Lines({ live, lines, onPick }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const [follows, setFollows] = useState(true);
  useLayoutEffect(() => {
    if (follows) box.current?.scrollTo(0, box.current.scrollHeight);
    // Lines that go can bring the end into view with no scrolling.
    else onScroll();
  }, [follows, lines.length, lines[0], lines.at(-1)]);
  function onScroll() {
    const list = /** @type {HTMLElement} */ (box.current);
    setFollows(list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_END_PX);
  }
  return html`<div class="chat-log">
    <ol ref=${box} class="chat-lines" aria-label="Lines" onScroll=${onScroll} onKeyDown=${moveFocus}>
      ${lines.map(
        (line) => html`<li key=${line.id} class=${isOwn(live, line) ? "own" : ""}>
          <${Said} line=${line} />
          <button
            class="button small bare"
            aria-label="Options for ${line.name}'s line"
            aria-haspopup="dialog"
            tabindex=${line === lines.at(-1) ? 0 : -1}
            onClick=${() => onPick(line)}
          ><${Icon} name="more" /></button>
        </li>`,
      )}
    </ol>
    ${!lines.length && html`<small class="chat-empty">No lines yet.</small>`}
    ${!follows && html`<button class="button small chat-latest" onClick=${() => setFollows(true)}>Go to the latest</button>`}
  </div>`;
}
