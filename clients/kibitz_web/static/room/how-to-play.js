import { html, useState } from "../app/preact.js";
import { recall, remember } from "../app/storage.js";
import { Dialog } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";

/** Opens a game's instructions. It stands out the first time that this browser meets the game. @param {RoomProps} props */
export function HowToPlayButton({ game, view: { room, boards }, live, module: { HowToPlay, hasHelp } }) {
  const [open, setOpen] = useState(false);
  const [first] = useState(() => {
    const met = recall("games-met");
    remember("games-met", { ...met, [game.name]: true });
    return !met[game.name];
  });
  if (!HowToPlay || hasHelp?.(live.board, boards.private) === false) return null;
  // On a phone, a race's clock and the racer's place need the room.
  const offered = first && !(room.mode === "race" && room.phase === "playing");
  // Beside these its words would not fit, and the first spectator's badge would push the board down a line.
  const isBrief = !offered || (matchMedia("(max-width: 519px)").matches && (room.chat || room.public || room.unranked));
  const show = () => html`<div class="stack how-to-play" tabindex="0">
    <${HowToPlay} game=${game} room=${room} board=${live.board} hand=${boards.private} />
  </div>`;
  return html`
    <button
      class="button small ${isBrief ? "bare" : ""} ${offered ? "offered" : ""}"
      aria-label="How to play"
      title="How to play"
      aria-haspopup="dialog"
      onClick=${() => setOpen(true)}
    >${isBrief ? html`<${Icon} name="help" />` : "How to play"}</button>
    ${open && html`<${Dialog} title="How to play" show=${show} onClose=${() => setOpen(false)} />`}`;
}
