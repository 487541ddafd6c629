import { html } from "../app/preact.js";
import { lossWarning } from "./fairness.js";
import { DangerButton } from "./host.js";

/** @param {{live: Room, room: Json}} props */
export const EndRound = ({ live, room }) => html`<${DangerButton}
  title="End the round"
  text="Play stops now.${lossWarning(room) || " It is as if time were up."}"
  yes="End it now"
  onYes=${() => live.move({ kind: "room.end" })}
/>`;
