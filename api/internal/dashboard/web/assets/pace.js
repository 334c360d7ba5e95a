// How often the page may read by itself. A tab has a stock of reads, which fills at 900 an hour: a quarter of the
// default quota. It also leaves alone the last tenth of the key's quota, which other callers share.

const stock = 60;
const msPerRead = 4000;
const reserve = 0.1;
const restMS = 5 * 60_000;

/** When the stock will be full again. */
let fullAt = 0;
let restUntil = 0;

/** A reader's own clicks count too, but hold live updates back by only a few reads' time. */
export function countRead() {
  fullAt = Math.min(Math.max(fullAt, Date.now()), Date.now() + (stock + 5) * msPerRead) + msPerRead;
}

/** @param {Headers} headers Those of the reply to a read. */
export function noteQuota(headers) {
  const limit = Number(headers.get("X-RateLimit-Limit"));
  if (limit) restUntil = Number(headers.get("X-RateLimit-Remaining")) < limit * reserve ? Date.now() + restMS : 0;
}

export const isResting = () => Date.now() < restUntil;

/** Returns the milliseconds until the page may read by itself. */
export const waitToRead = () => Math.max(0, fullAt - stock * msPerRead - Date.now(), restUntil - Date.now());
