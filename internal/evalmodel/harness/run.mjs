// Runs the functions that test.mjs exports until one fails, and ends with a line that says how it went.
let name = "loading";
try {
  const tests = await import(new URL("test.mjs", import.meta.url).href);
  if (Object.keys(tests).length === 0) throw new Error("there is no test");
  for (name of Object.keys(tests)) await tests[name]();
} catch (error) {
  console.log(`\nFAIL ${name}: ${error}`);
  process.exit(1);
}
console.log("\nPASS");
process.exit(0); // the project may have left a timer or a server
