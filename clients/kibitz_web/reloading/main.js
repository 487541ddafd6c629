// Under `kibitz serve --reload`, every page runs this first. It follows the server's restarts, and shows errors.

import { showProblem } from "./banner.js";
import { hearViewErrors } from "./view-errors.js";

const ASK_MS = 300;
const ASK_A_STOPPED_SERVER_MS = 2000;
const { edition } = /** @type {HTMLElement} */ (document.querySelector("[data-edition]")).dataset;
/** The room in which a view last failed. @type {string | null} */
let failedIn = null;

const openRoom = () => location.hash.match(/^#\/\w+\/([\w-]+)/)?.[1] ?? "";

/** @param {string | null} text */
function showViewError(text) {
  failedIn = text === null ? null : openRoom();
  showProblem("view", text === null ? null : { kind: "view", text, id: failedIn + text });
}

/** A frame of the playground is a person of its own, so it must not see or change the seats that this browser holds. */
function keepStorageApart() {
  const items = new Map(Object.entries(localStorage).filter(([key]) => key.endsWith(":preferences")));
  const value = { getItem: (/** @type {string} */ key) => items.get(key) ?? null, setItem: items.set.bind(items) };
  Object.defineProperty(window, "localStorage", { value });
}

/** Makes each open room reconnect now, in place of backing off. */
function wakeRooms() {
  for (const each of [window, ...Array.from(frames)]) each.dispatchEvent(new Event("online"));
}

/** @param {string} [process] The server that answered last. */
async function follow(process) {
  const status = await fetch(`/reloading/status?room=${openRoom()}`)
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  if (!status) return void setTimeout(follow, ASK_A_STOPPED_SERVER_MS, process);
  const hasRestarted = process && status.process !== process;
  // A view can fail over a field that the rules left out, and then it is the Python that gets mended.
  if (status.edition !== edition || (hasRestarted && failedIn !== null)) return location.reload();
  if (hasRestarted) wakeRooms();
  if (failedIn && failedIn !== openRoom()) showViewError(null);
  showProblem("server", status.problem && { ...status.problem, id: `${status.process}.${status.problem.number}` });
  setTimeout(follow, ASK_MS, status.process);
}

const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href: "/reloading/style.css" });
document.head.append(sheet);

if (frameElement?.classList.contains("seat-frame")) {
  document.documentElement.classList.add("in-playground");
  keepStorageApart();
  hearViewErrors((detail) => parent.dispatchEvent(new CustomEvent("kibitz:view-error", { detail })));
} else {
  addEventListener("kibitz:view-error", (event) => showViewError(/** @type {CustomEvent} */ (event).detail));
  hearViewErrors(showViewError);
  follow();
}
