// Loaded into every Node process of a test command. If the process is a test runner, this asks it for a report.
"use strict";

const { realpathSync, existsSync } = require("node:fs");

const folder = process.env.FORGE_TEST_REPORTS;
const started = process.argv[1];

if (folder && started && existsSync(started)) {
  const program = realpathSync(started);
  const report = `${folder}/${process.pid}`;
  /** @type {[RegExp, string[]][]} */
  const runners = [
    [
      /\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/,
      ["--json", `--outputFile=${report}.jest`, "--testLocationInResults"],
    ],
    [/\/vitest\/vitest\.mjs$/, ["--reporter=json", `--outputFile=${report}.jest`]],
    [/\/mocha\/bin\/_?mocha(\.js)?$/, ["--reporter=xunit", `--reporter-option=output=${report}.xml`]],
  ];
  for (const [pattern, flags] of runners) {
    if (pattern.test(program)) {
      process.argv.push(...flags);
      delete process.env.FORGE_TEST_REPORTS; // runs that the tests start are theirs to judge
      delete process.env.NODE_OPTIONS;
    }
  }
}
