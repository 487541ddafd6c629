/** @typedef {{seat: string, name: string, place: number, placed: boolean, points: number, board: Board}} Racer */

/**
 * Number by number, and a list before any longer one that it begins.
 * @param {number[]} first @param {number[]} second
 */
function compare(first, second) {
  const differs = first.findIndex((number, index) => index < second.length && number !== second[index]);
  return differs < 0 ? first.length - second.length : first[differs] - second[differs];
}

/** @param {Racer} racer @returns {number[]} */
const rankOf = (racer) => racer.board.fields.rank ?? [Number.MAX_SAFE_INTEGER];

/**
 * A race's boards, best first. Equal ranks share a place. To be `placed`, and so to get a medal, a racer must have
 * won or be ahead of someone.
 * @param {RoomView} view @returns {Racer[]}
 */
export function ranked({ room, boards }) {
  const racers = Object.entries(room.seats)
    .filter(([seat]) => boards[seat])
    .map(([seat, { name, points = 0 }]) => ({ seat, name, points, place: 1, placed: true, board: boards[seat] }))
    .sort((first, second) => compare(rankOf(first), rankOf(second)));
  racers.forEach((racer, index) => {
    const ahead = racers[index - 1];
    racer.place = ahead && compare(rankOf(ahead), rankOf(racer)) === 0 ? ahead.place : index + 1;
  });
  const last = racers.at(-1)?.place;
  for (const racer of racers) racer.placed = racer.place !== last || racer.board.fields.status === "won";
  return racers;
}
