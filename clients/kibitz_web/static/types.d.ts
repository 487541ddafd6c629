type Json = import("./kibitz.js").Json;
type Cell = import("./kibitz.js").Cell;
type Board = import("./kibitz.js").Board;
type RoomView = import("./kibitz.js").View;
type Seat = import("./kibitz.js").Seat;
type Room = import("./kibitz.js").Room;
type Children = import("preact").ComponentChildren;
type FormEvent = Event & { currentTarget: HTMLFormElement };
type FieldEvent = Event & { currentTarget: HTMLInputElement };

/** What follows the page's name in the fragment: `#/room/{id}?{params}`. */
type PageProps = { id: string; params: Record<string, string> };

type Clock = { now(): number; elapsed(): number };

/** Resolves to the ack, or to null once the player has been told of a refusal. */
type Send = (action: Json, options?: { seen?: boolean }) => Promise<Json | null>;

/** What a game's view is given. docs/reference/views.md describes each. */
type ViewProps = {
  game: Json;
  room: Json;
  board: Board;
  hand: Board | undefined;
  seat: string | null;
  clock: Clock;
  move: Send | null;
  restart: ((options?: Json) => Promise<unknown>) | null;
  tally?: Tally;
  analysis?: Analysis;
  /** A review's mark on the move that is shown. */
  judged?: Layered;
};

/** The part of a minefield that is painted, the size of a cell, and the style that places a box of cells. */
type LayerProps = {
  board: Board;
  area: import("./games/minesweeper/picture.js").Area;
  cell: number;
  over(...box: number[]): Json;
};
type Layered = { layer(props: LayerProps): Children };

/** What a game makes of the board that a spectator sees. */
type Analysis = Layered &
  Pick<Board, "fields" | "cells"> &
  Pick<Tally, "mark" | "markCell"> & { spoken(row: number, col: number): string };

/** A crowd's votes in the open poll. */
type Tally = {
  rows: import("./crowd/tally.js").Row[];
  mark(action: Json): Json;
  markCell(row: number, col: number): Json;
  /** Marks to lay over a canvas. `over` gives the style that places a box of cells. */
  heat(over: (...box: number[]) => Json, size: Json): Children;
};

/** What edits a game's options, inside a form. */
type OptionsProps = { game: Json; mode: string; value: Json; onChange(value: Json): void };

/** A player's words for each refusal's code. A function is given the server's message, and may pass with undefined. */
type Wording = Record<string, string | ((message: string) => string | undefined)>;

type ViewModule = {
  View(props: ViewProps): Children;
  /** Whether `View` is the game's own, and not one of Kibitz's. */
  hasOwnView?: boolean;
  Thumbnail(props: { board: Board }): Children;
  Options(props: OptionsProps): Children;
  HowToPlay?(props: { game: Json; room: Json; board: Board | undefined; hand?: Board }): Children;
  /** The generic view has instructions only while the game's view has `help`. */
  hasHelp?(board: Board | undefined, hand?: Board): boolean;
  progress?(board: Board): string;
  hasProgress?(board: Board): boolean;
  nextRound?(board: Board): string | undefined;
  refusals?: Wording;
};

/** A room that has had its first snapshot, as the parts of its page see it. */
type RoomProps = { live: Room; view: RoomView; game: Json; module: ViewModule; company?: Company };

type Company = typeof import("./room/company.js") &
  Partial<Pick<typeof import("./crowd/company.js"), "Screen" | "Sharing" | "viewProps">>;
