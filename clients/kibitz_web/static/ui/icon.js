import { html } from "../app/preact.js";

const PATHS = {
  eye: "M2 12s3.6-7 10-7 10 7 10 7-3.6 7-10 7S2 12 2 12Zm10-3a3 3 0 1 0 0 6 3 3 0 0 0 0-6Z",
  sliders: "M4 7h9m4 0h3M4 17h3m4 0h9M15 4v6M9 14v6",
  play: "M7 4.5v15L19.5 12Z",
  pause: "M8 5v14M16 5v14",
  again: "M4 12a8 8 0 1 0 3-6.2L4 9m0-5v5h5",
  copy: "M9 9h11v11H9ZM5 15H4V4h11v1",
  check: "m5 13 4.5 4.5L19 7",
  close: "M6 6l12 12M18 6 6 18",
  flag: "M6 21V4l12 4.5L6 13",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18Zm0 4v5l3 2",
  screen: "M3 5h18v11H3Zm5 15h8m-4-4v4",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  cup: "M7 4h10v6a5 5 0 0 1-10 0Zm0 2H4c0 3 1 5 3 5m10-5h3c0 3-1 5-3 5m-5 4v5m-4 0h8",
  calendar: "M4 6h16v14H4Zm0 5h16M8 3v4m8-4v4",
  erase: "M9 5h12v14H9l-7-7Zm3 4 6 6m0-6-6 6",
  help: "M12 2.5a9.5 9.5 0 1 0 0 19 9.5 9.5 0 0 0 0-19ZM9.3 9.5a2.7 2.7 0 1 1 4 2.4c-.9.5-1.3 1-1.3 1.8m0 3.3v.1",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM4.5 20.5a7.5 5.5 0 0 1 15 0",
  more: "M5 12h.5m6.25 0h.5m6.25 0h.5",
  bolt: "M13 3 5 14h6l-1 7 9-11h-6Z",
  shield: "m12 3 8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6Z",
  star: "m12 3 2.5 6.5L21 12l-6.5 2.5L12 21l-2.5-6.5L3 12l6.5-2.5Z",
};

/** @param {{name: keyof typeof PATHS}} props */
export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
