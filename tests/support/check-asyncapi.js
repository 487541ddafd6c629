// Prints the errors and warnings that the AsyncAPI parser finds in each document of a JSON list on standard input.
import { json } from "node:stream/consumers";
import { Parser } from "@asyncapi/parser";

const WARNING = 1;
const parser = new Parser();
const found = [];
for (const document of await json(process.stdin)) {
  const problems = (await parser.validate(document)).filter((problem) => problem.severity <= WARNING);
  found.push(problems.map((problem) => `${problem.path.join(".")}: ${problem.message}`));
}
process.stdout.write(JSON.stringify(found));
