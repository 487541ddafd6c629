// Links for other people's devices.

import { href } from "./router.js";
import { BASE, site } from "./server.js";

export const publicBase = () => `${(site.server.url ?? BASE.href).replace(/\/$/, "")}/`;

/** @param {string} path @param {Json} [params] */
export const linkTo = (path, params) => publicBase() + href(path, params);

/** Whether the links name loopback, which on a phone is the phone itself. */
export const reachesOnlyThisMachine = () =>
  /^((.*\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/.test(new URL(publicBase()).hostname);
