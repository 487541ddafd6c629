import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Redis } from "ioredis";
import { Board } from "./board.js";
import { host, mergeMs, port, storeUrl } from "./flags.js";

// Commands of one turn of the event loop share a round trip, as Kibitz's appends do.
const redis = storeUrl && new Redis(storeUrl, { enableAutoPipelining: true });

class BoardRoom extends Room {
  onCreate() {
    const board = new Board((message) => this.broadcast("m", message), mergeMs);
    const answer = (client, move) => client.send("m", board.play(move));
    const storeAndAnswer = async (client, move) => {
      await redis.xadd(this.roomId, "*", "move", JSON.stringify(move));
      answer(client, move);
    };
    this.onMessage("m", redis ? storeAndAnswer : answer);
  }
}

const server = new Server({ greet: false, transport: new WebSocketTransport({ pingInterval: 0 }) });
server.define("board", BoardRoom).filterBy(["room"]);
await server.listen(port, host);
