import { Header } from "../ui/header.js";
import { Loaded, Loading, Notice } from "../ui/states.js";
import { guardDoubleClicks } from "./double-clicks.js";
import { useLoad } from "./hooks.js";
import { loadMe } from "./player.js";
import { html, render, useEffect, useErrorBoundary, useLayoutEffect, useRef } from "./preact.js";
import { href, useRoute } from "./router.js";
import { BASE, client, loadSite } from "./server.js";

const RETRY_MS = 2000;
const PAGES =
  "home new room join screen replay tv daily challenge leaderboards ladder match player word me embed admin".split(" ");
// Another site that frames the pages must not get these clicked. From there, `frameElement` is null.
const BARRED = top === self || frameElement ? [] : ["me", "admin"];

/**
 * For a page that failed to load. If the server is away, this reloads once it is back: a browser does not ask twice
 * for a module that failed. If the server answers at once, the cause is another, and a reload would fail again.
 * @param {unknown} failure
 */
function useReloadAfterOutage(failure) {
  useEffect(() => {
    if (!failure) return;
    let wasAway = false;
    const check = () =>
      client.request("GET", "/healthz").then(
        () => (wasAway ? location.reload() : clearInterval(timer)),
        () => (wasAway = true),
      );
    const timer = setInterval(check, RETRY_MS);
    check();
    return () => clearInterval(timer);
  }, [Boolean(failure)]);
}

/** @param {{page: string} & PageProps} props */
function Page({ page, ...props }) {
  const [fault] = useErrorBoundary((error) => console.error(error));
  const module = useLoad(() => import(`../pages/${page}.js`), []);
  useReloadAfterOutage(fault || module.error);
  if (fault || module.error) {
    return html`<${Notice} title="This page could not be shown" text="Your games are safe. If the server is away, this page waits for it.">
      <button class="button primary" onClick=${() => location.reload()}>Reload</button>
    <//>`;
  }
  return module.value ? html`<${module.value.default} ...${props} />` : html`<${Loading} />`;
}

/** No page shows until it is known whose seats these are. Each page copes by itself with a server that cannot say. */
async function arrive() {
  const site = await loadSite();
  await loadMe().catch(() => {});
  return site;
}

function App() {
  const route = useRoute();
  const page = route.page || "home";
  const key = `${page}/${route.id}`;
  const site = useLoad(arrive, []);
  useReloadAfterOutage(site.error);
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    scrollTo(0, 0);
    if (site.value) main.current?.focus({ preventScroll: true });
  }, [key]);

  const show = () =>
    PAGES.includes(page) && !BARRED.includes(page)
      ? html`<${Page} key=${key} ...${route} page=${page} />`
      : html`<${Notice} title="There is no such page" text="The link may have been cut short." />`;
  return html`
    ${page !== "screen" && page !== "embed" && html`<${Header} page=${page} />`}
    <main ref=${main} tabindex="-1" class="page-${PAGES.includes(page) ? page : "missing"}">
      <${Loaded} from=${site} show=${show} />
    </main>`;
}

// Word links carry their code in the query. It moves to the fragment, so that a reload starts no second game.
const code = new URLSearchParams(location.search).get("code");
if (code !== null) history.replaceState(null, "", BASE.pathname + href("word/play", { code }));

guardDoubleClicks();
render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
