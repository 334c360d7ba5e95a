// Asking for the API key.
import { Refusal, request } from "../api.js";
import { h } from "../dom.js";
import { field, form } from "../forms.js";
import { keepKey } from "../key.js";

/** @returns {import("../types.js").View} */
export const unlockView = () => ({
  key: "unlock",
  hear: () => undefined,
  draw: async () =>
    form(
      "form.card.stack.unlock",
      ({ key }) => tryKey(key.trim()),
      h("h1", {}, "Enter your API key"),
      field(
        "API key",
        h("input", { name: "key", type: "password", required: true, autofocus: true, autocomplete: "off" }),
        "The server's FORGE_API_KEY. This tab keeps it until you close or lock it.",
      ),
      h("button.primary", {}, "Unlock"),
    ),
});

/**
 * Wrong keys have a small quota, so a key gets one request before the page uses it.
 * @param {string} key
 */
async function tryKey(key) {
  await request("analytics/summary", {}, key).catch((error) => {
    throw error instanceof Refusal && error.status === 401 ? new Error("Forge does not know this key.") : error;
  });
  keepKey(key);
}
