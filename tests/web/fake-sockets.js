/** A WebSocket class whose events a test fires by hand, with every socket made and every message sent. */
export function fakeSockets() {
  const sockets = [];
  const sent = [];
  class WebSocket {
    closed = false;

    constructor(url) {
      this.url = url;
      sockets.push(this);
    }

    send(text) {
      sent.push(JSON.parse(text));
    }

    close() {
      this.closed = true;
    }

    deliver(message) {
      this.onmessage({ data: JSON.stringify(message) });
    }
  }
  return { WebSocket, sockets, sent };
}
