import { html } from "../app/preact.js";
import { site } from "../app/server.js";
import { Said, useChatStyles, useLines } from "./lines.js";
import { Floating } from "./reactions.js";

const MOST_LINES = 30;

/** The latest lines and the reactions, for the big screen, TV and the embed. It fills the box it is given. @param {RoomProps} props */
export function ReadOnlyChat(props) {
  const lines = useLines(props).slice(-MOST_LINES);
  if (!useChatStyles() || !props.view.room.chat || !site.server.chat) return null;
  return html`<section class="card chat-shown" aria-label="Chat">
    <ol class="chat-lines">${lines.map((line) => html`<li key=${line.id}><${Said} line=${line} /></li>`)}</ol>
    ${!lines.length && html`<small class="chat-empty">No lines yet.</small>`}
    <${Floating} live=${props.live} />
  </section>`;
}
