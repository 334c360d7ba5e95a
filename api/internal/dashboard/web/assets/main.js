// Starts the dashboard.
import { currentAddress } from "./address.js";
import { byID } from "./dom.js";
import { isLocked, keepKey, keyring, needsKey } from "./key.js";
import { keepLive } from "./live.js";
import { route } from "./routes.js";
import { show } from "./screen.js";

/** How far down the reader was at each address. @type {Map<string, number>} */
const scrolled = new Map();

function arrive() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  byID("notice").replaceChildren();
  byID("sections").hidden = isLocked();
  byID("lock").hidden = isLocked() || !needsKey;
  const section = currentAddress().parts[0] === "runs" ? "#/runs" : "#/";
  for (const a of byID("sections").children) a.ariaCurrent = a.getAttribute("href") === section ? "page" : null;
  const isReturn = history.state === "seen";
  history.replaceState("seen", "");
  void show(route(), isReturn ? scrolled.get(location.hash) : undefined);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", (event) => {
  scrolled.set(new URL(event.oldURL).hash, scrollY);
  arrive();
});
keyring.addEventListener("change", () => {
  arrive();
  keepLive();
});
document.addEventListener("visibilitychange", keepLive);
byID("lock").onclick = () => keepKey("");
byID("skip").onclick = (event) => {
  event.preventDefault(); // the hash is the route
  byID("main").focus();
};
arrive();
keepLive();
