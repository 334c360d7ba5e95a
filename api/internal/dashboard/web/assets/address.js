// Addresses within the page, such as #/tasks/ID/files?file=main.py.

/** @typedef {Record<string, string | number | undefined>} Query */

export function currentAddress() {
  const [route, ...query] = location.hash.slice(1).split("?");
  const parts = route
    .split("/")
    .map(unescaped)
    .filter((part) => !/^\.{0,2}$/.test(part)); // dots would lead to another API route
  return { parts, query: new URLSearchParams(query.join("?")) };
}

/** @param {string} part */
function unescaped(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** @param {string} name */
export const parameter = (name) => currentAddress().query.get(name) ?? "";

/**
 * Returns a parameter that is a whole number from 1, or else 0.
 * @param {string} name
 */
export const numberParameter = (name) => (/^\d{1,9}$/.test(parameter(name)) ? Number(parameter(name)) : 0);

/**
 * @param {string[]} parts
 * @param {Query} [query] Empty values are left out.
 */
export function link(parts, query = {}) {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `#/${parts.map(encodeURIComponent).join("/")}${given.length > 0 ? `?${new URLSearchParams(given)}` : ""}`;
}

/**
 * Returns the current address with some parameters changed.
 * @param {Query} changes
 */
export function linkWith(changes) {
  const { parts, query } = currentAddress();
  return link(parts, { ...Object.fromEntries(query), ...changes });
}
