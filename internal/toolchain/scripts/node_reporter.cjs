// A reporter for node --test. It writes a line of JSON for each test once the run has ended.
"use strict";

const { readFileSync, writeFileSync } = require("node:fs");
const { resolve } = require("node:path");

/**
 * @typedef {object} Test
 * @property {string} name
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} nesting
 * @property {string | boolean} [skip]
 * @property {string | boolean} [todo]
 * @property {string} [message]
 * @property {{type?: string, error?: Error & {failureType?: string}}} [details]
 */

/**
 * A file that reported no test is itself reported as one. That is a pass only for a plain script of assertions.
 * @param {string} file
 * @returns {string}
 */
function statusOfBareFile(file) {
  const source = readFileSync(file, "utf8");
  if (source.includes("node:test")) {
    return source.includes("exit(") ? "interrupted" : "none";
  }
  return /\bassert[.(]/.test(source) ? "passed" : "none";
}

/**
 * @param {Test} test
 * @param {boolean} failed
 * @returns {string}
 */
function statusOf(test, failed) {
  if (test.skip !== undefined || test.todo !== undefined) {
    return "skipped";
  }
  if (failed) {
    return test.details?.error?.failureType === "subtestsFailed" ? "none" : "failed";
  }
  if (test.file === resolve(test.name)) {
    return statusOfBareFile(test.file);
  }
  return test.details?.type === "suite" ? "none" : "passed";
}

/**
 * @param {AsyncIterable<{type: string, data: Test}>} events
 * @returns {AsyncGenerator<string>}
 */
module.exports = async function* report(events) {
  const lines = [];
  /** @type {Map<string, Test>} */
  const unfinished = new Map();
  /** @type {Map<string, string>} */
  const errorOutput = new Map();
  for await (const { type, data } of events) {
    const key = `${data.file}:${data.line}:${data.name}`;
    const file = resolve(data.file ?? "");
    if (type === "test:stderr") {
      errorOutput.set(file, ((errorOutput.get(file) ?? "") + data.message).slice(-8000));
    } else if (type === "test:enqueue" && data.nesting === 0 && file !== resolve(data.name)) {
      unfinished.set(key, data);
    } else if (type === "test:pass" || type === "test:fail") {
      unfinished.delete(key);
      const status = statusOf(data, type === "test:fail");
      const cause = data.details?.error?.cause ?? data.details?.error;
      const trace = cause instanceof Error ? cause.stack : `${errorOutput.get(file) ?? ""}${cause ?? ""}`;
      if (status !== "none") {
        lines.push({ name: data.name, status, file: data.file, line: data.line, trace });
        yield `${status} ${data.name}\n`;
      }
    }
  }
  for (const { name, file, line } of unfinished.values()) {
    lines.push({ name, status: "interrupted", file, line });
  }
  const text = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
  writeFileSync(`${process.env.FORGE_TEST_REPORTS}/${process.pid}.events`, text);
};
