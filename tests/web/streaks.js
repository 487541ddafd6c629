import assert from "node:assert/strict";
import { test } from "node:test";
import { statistics } from "../../clients/kibitz_web/static/app/dailies.js";

const record = (statuses) => Object.fromEntries(Object.entries(statuses).map(([day, status]) => [day, { status }]));
const streaks = (statuses, today) => {
  const { streak, longest } = statistics(record(statuses), today);
  return [streak, longest];
};

test("a streak crosses a change to summer time, a leap day and a new year", () => {
  process.env.TZ = "Europe/Paris";
  assert.deepEqual(streaks({ "2027-03-27": "won", "2027-03-28": "won", "2027-03-29": "won" }, "2027-03-29"), [3, 3]);
  assert.deepEqual(streaks({ "2028-02-28": "won", "2028-02-29": "won", "2028-03-01": "won" }, "2028-03-01"), [3, 3]);
  assert.deepEqual(streaks({ "2026-12-31": "won", "2027-01-01": "won" }, "2027-01-01"), [2, 2]);
});

test("a streak lives while today can be won, and ends with a loss or a missed day", () => {
  const earlier = { "2027-01-01": "won", "2027-01-02": "won" };
  assert.deepEqual(streaks({ ...earlier, "2027-01-03": "playing" }, "2027-01-03"), [2, 2]);
  assert.deepEqual(streaks({ ...earlier, "2027-01-03": "lost" }, "2027-01-03"), [0, 2]);
  assert.deepEqual(streaks({ ...earlier, "2027-01-04": "won" }, "2027-01-04"), [1, 2]);
});
