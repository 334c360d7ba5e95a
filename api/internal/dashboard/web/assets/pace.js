// How often the page may read by itself. A tab has a stock of reads, which fills at a quarter of the key's quota. It also
// leaves alone the last tenth of that quota, which other callers share. What a reader asks for is never held back.

const share = 0.25;
const reserve = 0.1;
const maxStock = 60;
const hourMS = 3_600_000;
const restMS = 5 * 60_000;
/** Stands for the quota where there is none, and gives two reads a second. */
const ampleQuota = 28_800;

let quota = ampleQuota;
let reads = 0;
/** When the stock will be full again. */
let fullAt = 0;
let restUntil = 0;

const msPerRead = () => hourMS / (share * quota);

/** @param {Headers} headers Those of the reply to a read. */
export function noteRead(headers) {
  reads++;
  const limit = Number(headers.get("X-RateLimit-Limit"));
  if (!limit) return;
  quota = limit;
  restUntil = Number(headers.get("X-RateLimit-Remaining")) < limit * reserve ? Date.now() + restMS : 0;
}

/**
 * Does work that nobody asked for, and takes its reads from the stock.
 * @param {() => Promise<void>} work
 */
export async function fromStock(work) {
  const before = reads;
  await work();
  fullAt = Math.max(fullAt, Date.now()) + (reads - before) * msPerRead();
}

/** Returns the milliseconds until the page may read by itself. */
export function waitToRead() {
  const stock = Math.min(maxStock, quota * reserve);
  return Math.max(0, fullAt - stock * msPerRead() - Date.now(), restUntil - Date.now());
}
