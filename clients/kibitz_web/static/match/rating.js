// How a rating, and the player who has it, are shown.

import { html } from "../app/preact.js";
import { href } from "../app/router.js";

/** @param {{change: number}} props */
export const Change = ({ change }) =>
  html`<b class="change ${change > 0 ? "up" : change < 0 ? "down" : ""}">${change < 0 ? "−" : "+"}${Math.abs(change)}</b>`;

/** A bot, or a player who has been deleted, has no page. @param {{player?: string, name: string, newTab?: boolean}} props */
export const PlayerLink = ({ player, name, newTab }) =>
  player
    ? html`<a href=${href(`player/${player}`)} target=${newTab ? "_blank" : undefined}><bdi>${name}</bdi></a>`
    : html`<bdi>${name}</bdi>`;
