import { BASE } from "./server.js";

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/** Adds a style sheet that only some pages need, once. @param {string} path */
export function loadStyles(path) {
  const add = () =>
    new Promise((onload, onerror) => {
      const link = { rel: "stylesheet", href: new URL(path, BASE), onload, onerror };
      document.head.append(Object.assign(document.createElement("link"), link));
    });
  if (!sheets.has(path)) sheets.set(path, add());
  return sheets.get(path);
}
