// Addresses within the page, such as #/tasks/ID/files?file=main.py.

/** @typedef {Record<string, string | number | undefined>} Query */

export function currentAddress() {
  const [route, ...query] = location.hash.slice(1).split("?");
  return { parts: route.split("/").filter(Boolean), query: new URLSearchParams(query.join("?")) };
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
  return `#/${parts.join("/")}${given.length > 0 ? `?${new URLSearchParams(given)}` : ""}`;
}

/**
 * Returns the current address with some parameters changed.
 * @param {Query} changes
 */
export function linkWith(changes) {
  const { parts, query } = currentAddress();
  return link(parts, { ...Object.fromEntries(query), ...changes });
}
