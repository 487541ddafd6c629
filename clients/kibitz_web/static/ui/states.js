// What a page shows while it waits, and when it cannot go on.

import { useTitle } from "../app/hooks.js";
import { html, useEffect } from "../app/preact.js";
import { inPlainWords, PAUSED } from "../app/refusals.js";
import { site } from "../app/server.js";

/** @param {{text?: string}} props */
export const Loading = ({ text = "Loading…" }) =>
  html`<p class="loading" role="status"><span class="spinner" />${text}</p>`;

/** A whole page that says one thing. @param {{title: string, text?: string, footnote?: Children, children?: Children}} props */
export function Notice({ title, text, footnote, children }) {
  useTitle(title);
  return html`<section class="notice">
    <img src="favicon.svg" alt="" />
    <div role="alert" class="stack"><h1>${title}</h1><p>${text}</p></div>
    <div class="row">${children}<a class="button" href="#/">Home</a></div>
    ${footnote}
  </section>`;
}

/** The site's login page, if it has named one, and the way back to this very address. */
export function loginLink() {
  if (!site.server.login_url) return undefined;
  const link = new URL(site.server.login_url, location.href);
  link.searchParams.set("next", location.href.slice(link.origin === location.origin ? link.origin.length : 0));
  return link.href;
}

export const LogIn = () => loginLink() && html`<a class="button primary" href=${loginLink()}>Log in</a>`;

/** @param {Json} error */
export const needsLogin = (error) => error.code === "not_allowed" && /log in/.test(error.message);

export const LoginNeeded = () =>
  html`<${Notice} title="You may need to log in" text="This site did not let you in."><${LogIn} /><//>`;

/** @type {Record<string, string>} */
const TITLES = {
  network: "No connection",
  unavailable: "The server is busy",
  unknown_room: "There is no such room",
  unknown_round: "There is no such round",
  unknown_code: "That code opens no room",
  unknown_challenge: "There is no such challenge",
  room_full: "This room is full",
};
const WORTH_RETRYING = ["network", "unavailable", "rate_limited"];
const PAUSED_RETRY_MS = 10_000;

/** @param {{retry?(): void}} props Without `retry`, something else keeps trying. */
export function Paused({ retry }) {
  useEffect(() => {
    const timer = retry && setTimeout(retry, PAUSED_RETRY_MS);
    return () => clearTimeout(timer);
  }, []);
  return html`<${Notice} title="This game is paused" text="${PAUSED} This page will keep trying." />`;
}

/**
 * Shows what `useLoad` gave: its value, its failure, or that it is on its way.
 * @param {{from: {value?: any, error?: Error & Json, retry(): void}, show(value: any): Children, text?: string}} props
 */
export function Loaded({ from: { value, error, retry }, show, text }) {
  if (value !== undefined) return show(value);
  if (!error) return html`<${Loading} text=${text} />`;
  if (inPlainWords(error) === PAUSED) return html`<${Paused} retry=${retry} />`;
  if (needsLogin(error)) return html`<${LoginNeeded} />`;
  return html`<${Notice} title=${TITLES[error.code] ?? "That did not work"} text=${inPlainWords(error)}>
    ${WORTH_RETRYING.includes(error.code) && html`<button class="button primary" onClick=${retry}>Try again</button>`}
  <//>`;
}

/** @param {{title: string, children?: Children}} props */
export function Heading({ title, children }) {
  useTitle(title);
  return html`<div class="heading"><h1>${title}</h1>${children && html`<p>${children}</p>`}</div>`;
}
