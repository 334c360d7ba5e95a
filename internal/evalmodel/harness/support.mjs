// What hidden tests need to reach a Node project whatever its layout. The project is the working folder.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const aside = /^(\.|(node_modules|tests?|__tests__|coverage)$)|\.(test|spec|d)\./;

/** @type {(folder: string) => string[]} */
const modules = (folder) =>
  readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !aside.test(entry.name))
    .flatMap((entry) => (entry.isDirectory() ? modules(`${folder}/${entry.name}`) : [`${folder}/${entry.name}`]))
    .filter((file) => /\.[cm]?[jt]s$/.test(file));

/**
 * Returns the function or class that the project exports under this name. TypeScript is compiled by the project's own
 * build; a type error that leaves working code is not for hidden tests to judge.
 * @param {string} name
 */
export async function find(name) {
  spawnSync("npm", ["run", "build", "--if-present"], { stdio: ["ignore", 2, 2] });
  let faults = "";
  for (const file of modules(".").filter((path) => readFileSync(path, "utf8").includes(name))) {
    try {
      const loaded = await import(pathToFileURL(file).href);
      const found = loaded[name] ?? loaded.default?.[name] ?? (loaded.default?.name === name && loaded.default);
      if (typeof found === "function") return found;
    } catch (error) {
      faults += `; ${file}: ${error}`;
    }
  }
  throw new Error(`no module exports ${name}${faults}`);
}
