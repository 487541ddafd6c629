// A view that knows nothing of crowds. It moves only on its own turn, and leaves out a field that has a default.

export const View = ({ html, board, seat, move }) => html`<h2>Step ${board.fields.height}</h2>
  ${move && board.fields.turn === seat && html`<button onClick=${() => move({ kind: "climb" })}>Up</button>`}`;
