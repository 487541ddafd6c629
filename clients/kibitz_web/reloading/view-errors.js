// Hears the errors of a game's own view, which a page catches and only logs.

const IN_A_VIEW = /\/api\/games\/[^/]+\/view\.js/;

/** The message, and those lines of the stack that are in a game's view. @param {Error} error */
function describe(error) {
  const lines = (error.stack ?? "").split("\n").filter((line) => IN_A_VIEW.test(line));
  return [String(error), ...lines.map((line) => line.replace(`${location.origin}/api/games/`, ""))].join("\n");
}

/** A failed `import()` does not say where the syntax is wrong, but a script element's error event does. */
function locateSyntaxErrors() {
  const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
  for (const src of new Set(loaded.filter((name) => IN_A_VIEW.test(name)))) {
    document.head.append(Object.assign(document.createElement("script"), { type: "module", src }));
  }
}

/** @param {(text: string) => void} hear */
export function hearViewErrors(hear) {
  const log = console.error;
  console.error = (...values) => {
    log(...values);
    const error = values.find((value) => value instanceof Error);
    if (error) hear(describe(error));
    if (error instanceof SyntaxError) locateSyntaxErrors();
  };
  addEventListener("error", ({ error, filename, lineno, colno }) => {
    if (!IN_A_VIEW.test(`${filename} ${error?.stack}`)) return;
    const place = `${filename.replace(`${location.origin}/api/games/`, "")}:${lineno}:${colno}`;
    hear(IN_A_VIEW.test(error?.stack) ? describe(error) : `${error}\n    at ${place}`);
  });
  addEventListener("unhandledrejection", ({ reason }) => IN_A_VIEW.test(reason?.stack) && hear(describe(reason)));
}
