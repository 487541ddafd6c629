// The board alone, scaled to fit, on a clear background: for OBS, or a frame on another site.

import { useLoad, useTitle } from "../app/hooks.js";
import { html } from "../app/preact.js";
import { loadStyles } from "../app/styles.js";
import { Wall } from "../race/wall.js";
import { Connection, loadCompanyStyles } from "../room/connection.js";
import { LiveStage } from "../room/stage.js";
import { Fitted } from "../ui/fitted.js";

/** @param {RoomProps} props */
function Boards(props) {
  const { view, game, module, company } = props;
  useTitle(game.title);
  if (["waiting", "countdown"].includes(view.room.phase)) return null;
  // Those who watch a crowd's stream are its voters, and not every board can show votes.
  if (view.room.mode === "crowd" && company) return html`<${Fitted}><${company.Play} ...${props} onTv /><//>`;
  return view.room.mode === "race"
    ? html`<${Wall} view=${view} module=${module} fit />`
    : html`<${Fitted}><${LiveStage} ...${props} /><//>`;
}

/** @param {PageProps} props */
export default function Embed({ id, params }) {
  const styles = useLoad(() => Promise.all([loadCompanyStyles(), loadStyles("styles/embed.css")]), []);
  const chat = useLoad(async () => params.chat === "1" && import("../chat/read-only.js"), [params.chat]).value;
  const show = (/** @type {RoomProps} */ room) => html`<${Boards} ...${room} />
    ${chat && html`<${chat.ReadOnlyChat} ...${room} />`}`;
  return styles.value && html`<${Connection} id=${id} wants=${{ analysis: params.analysis === "1" }} show=${show} />`;
}
