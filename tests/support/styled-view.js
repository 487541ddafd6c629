// A view whose styles would all reach the page around it, if they could.

export const css = `
  :root { --own: rgb(1, 2, 3); --ink: rgb(4, 5, 6); }
  [data-theme="dark"] { --own: rgb(7, 8, 9); }
  h1, .bar, [title="a, b::c"] { color: var(--own); }
  [data-theme="dark"] .bar { font-style: italic; }
  :is(h1, .bar):before { content: "own"; }
  @media (min-width: 1px) { h1, .bar { letter-spacing: 3px; } }
  @supports (display: grid) { @keyframes pulse { from, to { opacity: 0.25; } } }
  @keyframes own-fade { from, to { opacity: 0.5; } }
  .bar { --long: 100s; animation: pulse var(--long); }
  :root { --gap: 1px; &[data-theme="dark"] { --gap: 2px; } }
  body { .bar { word-spacing: var(--gap, 9px); &[class]:not([title="&"]) { text-indent: 4px; } } }
  .stage { p { font-weight: 300; } }
  .field label { text-transform: uppercase; }
`;

export const View = ({ html, restart }) => html`<p class="bar">Inside</p>
  <p title="a, b::c" style=${{ animation: "own-fade 100s" }}>Quoted</p>
  ${restart && html`<button onClick=${() => restart()}>Once more</button>`}`;
