// Keeping the page current. Events that come close together cause one refresh, and a hidden tab does nothing.
import { byID } from "./dom.js";
import { follow } from "./events.js";
import { isLocked } from "./key.js";
import { isResting, waitToRead } from "./pace.js";
import { currentView, draw, markStale, needsRefresh, refresh } from "./screen.js";

const gatherMS = 400;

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

function refreshSoon() {
  markStale();
  if (timer || isRefreshing) return;
  showConnection();
  timer = setTimeout(
    async () => {
      timer = 0;
      isRefreshing = true;
      await refresh();
      isRefreshing = false;
      if (isConnected && needsRefresh()) refreshSoon();
    },
    Math.max(gatherMS, waitToRead()),
  );
}

function showConnection() {
  const [state, why] = !isConnected
    ? ["Offline", "Forge does not send events. The page keeps trying."]
    : isResting()
      ? ["Slowed", "The key's quota of reads is nearly spent, so the page refreshes every five minutes."]
      : ["Live", "The page follows Forge's events."];
  const element = byID("connection");
  if (element.textContent === state) return;
  element.textContent = element.dataset.state = state;
  element.title = why;
}
