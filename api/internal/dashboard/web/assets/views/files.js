// A task's files, and the one that is chosen.
/** @import { Highlighted, ProjectFile, Task } from "../types.js" */
import { link, numberParameter, parameter } from "../address.js";
import { path, read } from "../api.js";
import { download, isPicture, picture, pictureType } from "../blobs.js";
import { source } from "../code.js";
import { h } from "../dom.js";
import { size } from "../format.js";
import { action } from "../forms.js";
import { picker } from "../picker.js";
import { failure } from "../screen.js";
import { empty, paged } from "../widgets.js";

const maxPictureBytes = 8 << 20;

/** @param {Task} task */
export async function filesTab(task) {
  /** @type {ProjectFile[]} */
  const files = await read(path`tasks/${task.id}/files`);
  if (files.length === 0) return empty("No files", "Files appear at the implementation stage.");
  const asked = parameter("file");
  const chosen = asked
    ? files.find((file) => file.path === asked)
    : (files.find((file) => file.path === "README.md") ?? files[0]);
  const { items, pager } = paged(files, { label: "files", size: 300, index: chosen ? files.indexOf(chosen) : 0 });
  const entries = items.map((file) => ({
    key: file.path,
    href: link(["tasks", task.id, "files"], { file: file.path }),
    isChosen: file === chosen,
    wasAsked: file.path === asked,
    content: [h("span.mono", {}, file.path), h("span.muted", {}, size(file.size))],
  }));
  return h(
    "div.split",
    {},
    h("div.stack", {}, picker("Files", entries), pager),
    chosen ? await viewer(task, chosen, Boolean(asked)) : empty("No such file", `The project has no ${asked}.`),
  );
}

/**
 * @param {Task} task
 * @param {ProjectFile} file
 * @param {boolean} wasAsked
 */
async function viewer(task, file, wasAsked) {
  const escaped = file.path.split("/").map(encodeURIComponent).join("/");
  /** @param {string} form */
  const route = (form) => `${path`tasks/${task.id}`}/${form}/${escaped}`;
  const save = () => download(route("files"), file.path.slice(file.path.lastIndexOf("/") + 1));
  return h(
    "div.card.stack",
    { "data-key": file.path },
    h("div.detail-head", { "data-reveal": wasAsked }, h("h2.mono", {}, file.path), action("Download file", save)),
    await content(file, route).catch(failure),
  );
}

/**
 * @param {ProjectFile} file
 * @param {(form: string) => string} route
 */
async function content(file, route) {
  if (file.size === 0) return h("p.muted", {}, "This file is empty.");
  if (pictureType(file.path) && file.size <= maxPictureBytes) {
    const src = await picture(route("files"), file.size);
    if (await isPicture(src)) return h("img.picture", { src, alt: file.path });
  }
  /** @type {Highlighted} */
  const { binary, truncated, tokens } = await read(route("highlighted"));
  if (binary) return h("p.muted", {}, `This is a binary file of ${size(file.size)}.`);
  return [
    truncated && h("p.muted", {}, `This is the first MiB of ${size(file.size)}. Download the file for the rest.`),
    source(file.path, tokens, numberParameter("line")),
  ];
}
