// The one stream of every task's events. EventSource cannot send a key in a header, so this reads it by fetch.
/** @import { TaskEvent } from "./types.js" */
import { Refusal, request } from "./api.js";

const firstRetryMS = 1000;
const lastRetryMS = 60_000;
/** Forge sends something every 15 s, so a stream that is silent for longer has been lost on the way. */
const silenceMS = 45_000;

/**
 * Follows events until the signal, and connects again with growing pauses. What happens between two connections is not sent.
 * @param {AbortSignal} signal
 * @param {(event: TaskEvent) => void} onEvent
 * @param {(isConnected: boolean) => void} onConnection
 */
export async function follow(signal, onEvent, onConnection) {
  for (let pause = firstRetryMS; !signal.aborted; pause = Math.min(2 * pause, lastRetryMS)) {
    const started = Date.now();
    const refusal = await listen(signal, onEvent, onConnection).catch((error) => error);
    if (signal.aborted) return;
    onConnection(false);
    if (Date.now() - started > lastRetryMS) pause = firstRetryMS;
    const asked = refusal instanceof Refusal ? 1000 * refusal.retrySeconds : 0;
    await new Promise((resolve) => setTimeout(resolve, Math.max(pause, asked)));
  }
}

/** @type {typeof follow} */
async function listen(signal, onEvent, onConnection) {
  const silence = new AbortController();
  const response = await request("events", { signal: AbortSignal.any([signal, silence.signal]) });
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  onConnection(true);
  for (let unfinished = ""; ;) {
    const overdue = setTimeout(() => silence.abort(), silenceMS);
    const { value, done } = await reader.read().finally(() => clearTimeout(overdue));
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data: ")) onEvent(JSON.parse(line.slice("data: ".length)));
  }
}
