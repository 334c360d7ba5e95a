// The API key. It lasts as long as the tab, and leaves it only in a header.

const stored = "forge.key";

/** Fires "change" when a key is kept or forgotten. */
export const keyring = new EventTarget();

export const needsKey = document.documentElement.dataset.access === "key";

export const currentKey = () => sessionStorage.getItem(stored) ?? "";

export const isLocked = () => needsKey && !currentKey();

/** @param {string} key Empty to forget it. */
export function keepKey(key) {
  if (key === currentKey()) return;
  if (key) sessionStorage.setItem(stored, key);
  else sessionStorage.removeItem(stored);
  keyring.dispatchEvent(new Event("change"));
}
