// Every page lives in the fragment, so any prefix works, and no token or invite reaches a server's log.

import { useEffect, useState } from "./preact.js";

/** @param {string} path @param {Json} params */
export function href(path, params = {}) {
  const query = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)));
  return `#/${path}${query && `?${query}`}`;
}

/** @param {string} fragment */
export function go(fragment) {
  location.hash = fragment;
}

/** Goes on without leaving this page in the history. @param {string} fragment */
export function redirect(fragment) {
  location.replace(fragment);
}

function currentRoute() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [page, id = ""] = path.split("/");
  return { page, id, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function useRoute() {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
