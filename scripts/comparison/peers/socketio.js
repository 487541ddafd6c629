import { createServer } from "node:http";
import { Server } from "socket.io";
import { Board } from "./board.js";
import { host, port } from "./flags.js";

const boards = new Map();
// The client answers no pings, so the first is due after the longest run.
const io = new Server(createServer().listen(port, host), { transports: ["websocket"], pingInterval: 600_000 });

io.on("connection", (socket) => {
  const { room } = socket.handshake.auth;
  if (!boards.has(room)) boards.set(room, new Board((message) => io.to(room).emit("m", message)));
  const board = boards.get(room);
  socket.join(room);
  socket.on("m", (move) => socket.emit("m", board.play(move)));
});
