// Keeping the page current. Events that come close together cause one refresh, and a hidden tab does nothing.
import { byID } from "./dom.js";
import { follow } from "./events.js";
import { isLocked } from "./key.js";
import { fromStock, waitToRead } from "./pace.js";
import { currentView, draw, markStale, needsRefresh, refresh } from "./screen.js";

const gatherMS = 400;
/** A longer wait than this is owned up to. */
const slowMS = 2000;
const pollMS = 30_000;

let stream = new AbortController();
let timer = 0;
let isRefreshing = false;
let isConnected = false;

/** Follows events if the page is unlocked and in sight, and otherwise stops. */
export function keepLive() {
  stream.abort();
  clearTimeout(timer);
  timer = 0;
  isConnected = false;
  byID("connection").replaceChildren();
  if (isLocked() || document.hidden) return;
  stream = new AbortController();
  void follow(
    stream.signal,
    (event) => {
      const effect = currentView()?.hear(event);
      if (effect === "reread") refreshSoon();
      else if (effect === "redraw") void draw();
    },
    (connected) => {
      isConnected = connected;
      showConnection();
      if (connected) refreshSoon();
    },
  );
}

setInterval(() => isConnected && currentView()?.polls?.() && refreshSoon(), pollMS);

function refreshSoon() {
  markStale();
  if (timer || isRefreshing) return;
  showConnection();
  timer = setTimeout(
    async () => {
      timer = 0;
      isRefreshing = true;
      await fromStock(refresh);
      isRefreshing = false;
      if (isConnected) showConnection();
      if (isConnected && needsRefresh()) refreshSoon();
    },
    Math.max(gatherMS, waitToRead()),
  );
}

function showConnection() {
  const [state, why] = !isConnected
    ? ["Offline", "Forge does not send events. The page keeps trying."]
    : waitToRead() > slowMS
      ? ["Slowed", "The page refreshes less often, to spare the key's quota of reads."]
      : ["Live", "The page follows Forge's events."];
  const element = byID("connection");
  if (element.textContent === state) return;
  element.textContent = element.dataset.state = state;
  element.title = why;
}
