// Links for other people's devices.

import { href } from "./router.js";
import { BASE, site } from "./server.js";

export const publicBase = () => `${(site.server.url ?? BASE.href).replace(/\/$/, "")}/`;

/** @param {string} path @param {Json} [params] */
export const linkTo = (path, params) => publicBase() + href(path, params);

/** A server on loopback can still be reached through a proxy, and then its links name the proxy. */
export const reachesOnlyThisMachine = () =>
  site.server.loopback_only && /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(publicBase()).hostname);
