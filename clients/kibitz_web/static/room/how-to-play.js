import { html, useState } from "../app/preact.js";
import { recall, remember } from "../app/storage.js";
import { Dialog } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";

/** Opens a game's instructions. It stands out the first time that this browser meets the game. @param {RoomProps} props */
export function HowToPlayButton({ game, view: { room }, live, module: { HowToPlay } }) {
  const [open, setOpen] = useState(false);
  const [first] = useState(() => {
    const met = recall("games-met");
    remember("games-met", { ...met, [game.name]: true });
    return !met[game.name];
  });
  if (!HowToPlay) return null;
  const show = () => html`<div class="stack how-to-play" tabindex="0">
    <${HowToPlay} game=${game} room=${room} board=${live.board} />
  </div>`;
  return html`
    <button
      class="button small ${first ? "offered" : "bare"}"
      aria-label="How to play"
      title="How to play"
      aria-haspopup="dialog"
      onClick=${() => setOpen(true)}
    >${first ? "How to play" : html`<${Icon} name="help" />`}</button>
    ${open && html`<${Dialog} title="How to play" show=${show} onClose=${() => setOpen(false)} />`}`;
}
