import { WebSocketServer } from "ws";
import { Board } from "./board.js";
import { host, port } from "./flags.js";

const rooms = new Map();

function openRoom(path) {
  const sockets = new Set();
  const board = new Board((message) => {
    // Encoded once for the whole room.
    const bytes = Buffer.from(JSON.stringify(message));
    for (const socket of sockets) socket.send(bytes, { binary: false });
  });
  rooms.set(path, { sockets, board });
  return rooms.get(path);
}

new WebSocketServer({ host, port }).on("connection", (socket, { url }) => {
  const { sockets, board } = rooms.get(url) ?? openRoom(url);
  sockets.add(socket);
  socket.on("message", (move) => socket.send(JSON.stringify(board.play(JSON.parse(move)))));
  socket.on("close", () => sockets.delete(socket));
});
