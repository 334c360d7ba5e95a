// A task's bytes, as pictures and downloads. Each blob gets its type here, and none is a type that a browser runs.
import { request } from "./api.js";
import { h } from "./dom.js";

const pictureTypes = new Map([
  ["png", "image/png"],
  ["jpg", "image/jpeg"],
  ["jpeg", "image/jpeg"],
  ["gif", "image/gif"],
  ["webp", "image/webp"],
]);

/** @param {string} name */
export const pictureType = (name) => pictureTypes.get(name.slice(name.lastIndexOf(".") + 1).toLowerCase());

/**
 * @param {string} route
 * @param {string} [type]
 */
async function blobAddress(route, type = "application/octet-stream") {
  return URL.createObjectURL(new Blob([await (await request(route)).blob()], { type }));
}

/** @type {Map<string, string>} */
const pictures = new Map();

/**
 * Returns an address for an `img`. The picture is fetched once for each version.
 * @param {string} route
 * @param {string | number} version
 */
export async function picture(route, version) {
  const key = `${version} ${route}`;
  const address = pictures.get(key) ?? (await blobAddress(route, pictureType(route)));
  pictures.set(key, address);
  return address;
}

/**
 * Tells whether the bytes at an address are a picture, whatever their file is called.
 * @param {string} src
 */
export const isPicture = (src) =>
  Object.assign(new Image(), { src })
    .decode()
    .then(
      () => true,
      () => false,
    );

export function dropPictures() {
  for (const address of pictures.values()) URL.revokeObjectURL(address);
  pictures.clear();
}

/**
 * @param {string} route
 * @param {string} name
 */
export async function download(route, name) {
  const href = await blobAddress(route);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
