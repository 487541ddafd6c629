// The chat on a room's page: a card beside the board, or on a phone a sheet that a button in the room's head opens.

import { useRedraw } from "../app/hooks.js";
import { announce } from "../app/notices.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../app/preact.js";
import { introductionOf } from "../room/introduction.js";
import { Dialog, DialogButton } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { Composer, hasReactions, stillPlays } from "./composer.js";
import { hideChat, isOwn, useHiding } from "./hiding.js";
import { useKeyboard } from "./keyboard.js";
import { Lines, useChatStyles, useLines } from "./lines.js";
import { ChatOptions, LineOptions } from "./options.js";
import { Floating } from "./reactions.js";

const DIGEST_MS = 10_000;
const BUBBLE = "M4 5h16v11h-9l-5 4v-4H4Z";
/** Where a room's page has one column. The same query is in chat.css. */
const narrow = matchMedia("(max-width: 900px), (max-height: 500px)");

/** @param {Json[]} lines */
const idsOf = (lines) => new Set(lines.map(({ id }) => id));

/**
 * The lines that were read in each room, which outlast a visit to a replay. By id, since the lines that were kept from
 * a player are older than those that they have read.
 * @type {Map<string, Set<string>>}
 */
const read = new Map();

/** The link whose sheet is open. @type {Room | null} */
let opened = null;
const sheet = new EventTarget();
narrow.addEventListener("change", () => sheet.dispatchEvent(new Event("change")));

/** Whether the chat can be seen, and what opens or closes its sheet. @param {Room} live @returns {[boolean, (on: boolean) => void]} */
function useSheet(live) {
  const redraw = useRedraw();
  useLayoutEffect(() => {
    sheet.addEventListener("change", redraw);
    return () => sheet.removeEventListener("change", redraw);
  }, []);
  const open = (/** @type {boolean} */ on) => {
    opened = on ? live : null;
    sheet.dispatchEvent(new Event("change"));
  };
  return [!narrow.matches || opened === live, open];
}

/** Tells a screen reader of new lines in one sentence, and only so often. @param {Room} live @param {Json[]} lines @param {boolean} on */
function useDigest(live, lines, on) {
  const latest = useRef({ lines, on });
  latest.current = { lines, on };
  useEffect(() => {
    let told = idsOf(latest.current.lines);
    const timer = setInterval(() => {
      const fresh = latest.current.lines.filter((line) => !told.has(line.id) && !isOwn(live, line));
      told = idsOf(latest.current.lines);
      if (!latest.current.on || !fresh.length) return;
      announce(
        fresh.length > 1
          ? `${fresh.length} new lines in the chat`
          : `In the chat, ${fresh[0].name} says: ${fresh[0].text}`,
      );
    }, DIGEST_MS);
    return () => clearInterval(timer);
  }, [live]);
}

/** @param {RoomProps} props */
export function ChatButton(props) {
  const { live } = props;
  const [isOpen, open] = useSheet(live);
  const [lines, { isHidden }] = [useLines(props), useHiding()];
  const { id } = props.view.room;
  if (isOpen) read.set(id, idsOf(lines));
  const unread = isHidden ? 0 : lines.filter((line) => !read.get(id)?.has(line.id) && !isOwn(live, line)).length;
  if (!useChatStyles() || !narrow.matches) return null;
  return html`<button
    class="button bare chat-button"
    aria-label=${unread ? `Chat, ${unread} unread` : "Chat"}
    aria-expanded=${isOpen}
    onClick=${() => open(!isOpen)}
  >
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${BUBBLE} /></svg>
    ${unread > 0 && html`<b>${Math.min(unread, 99)}</b>`}
  </button>`;
}

/** @param {RoomProps} props */
export function Chat(props) {
  const { live } = props;
  const [isOpen, open] = useSheet(live);
  const [lines, { isHidden }] = [useLines(props), useHiding()];
  const [picked, setPicked] = useState(/** @type {Json | null} */ (null));
  const panel = useRef(/** @type {HTMLElement | null} */ (null));
  const isSheet = narrow.matches && isOpen;
  const isStyled = useChatStyles();
  const isCramped = useKeyboard(panel, isSheet && isStyled);
  introductionOf(live);
  useDigest(live, lines, isOpen && !isHidden);
  // Not the field, whose keyboard would cover the lines.
  useLayoutEffect(() => void (isSheet && panel.current?.focus({ preventScroll: true })), [isSheet]);
  // The sheet covers a game's keys, and a race does not wait. What was typed stays in the field.
  const playedRound = stillPlays(props) && props.view.room.round;
  useLayoutEffect(() => void (playedRound && open(false)), [playedRound]);
  if (!isStyled) return null;

  const close = () => {
    open(false);
    /** @type {HTMLElement | null} */ (document.querySelector(".chat-button"))?.focus({ preventScroll: true });
  };
  /** Escape gives the keys back to the game. @param {KeyboardEvent & {target: HTMLElement}} event */
  const onKeyDown = ({ key, target }) => {
    if (key !== "Escape" || target.closest("dialog")) return;
    target.blur();
    open(false);
  };
  const lineOptions = (/** @type {() => void} */ done) =>
    html`<${LineOptions} ...${props} line=${picked} close=${done} />`;
  // On a phone they would cross the board of someone who is playing on it.
  const floats = !isHidden && hasReactions(props) && (isOpen || !stillPlays(props));
  return html`<div class="chat">
    <section ref=${panel} class="card chat-panel ${isCramped ? "cramped" : ""}" aria-label="Chat" tabindex="-1" hidden=${!isOpen} onKeyDown=${onKeyDown}>
      <div class="chat-head">
        <h2>Chat</h2>
        ${isHidden && html`<button class="button small" onClick=${() => hideChat(false)}>Show the chat</button>`}
        <${DialogButton} title="Chat options" icon="sliders" show=${() => html`<${ChatOptions} ...${props} />`} />
        ${isSheet && html`<button class="button bare" aria-label="Close the chat" onClick=${close}><${Icon} name="close" /></button>`}
      </div>
      ${!isHidden && isOpen && html`<${Lines} live=${live} lines=${isCramped ? lines.slice(-1) : lines} onPick=${setPicked} />`}
      ${!isHidden && html`<${Composer} ...${props} />`}
    </section>
    ${floats && html`<${Floating} live=${live} />`}
    ${picked && html`<${Dialog} title="This line" show=${lineOptions} onClose=${() => setPicked(null)} />`}
  </div>`;
}
