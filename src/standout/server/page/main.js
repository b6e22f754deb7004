// What the page does. It shows results for a small copy of the photo; downloads use the original.

import { get, post } from "./api.js";
import * as view from "./view.js";

const { $ } = view;
const ASPECTS = ["1:1", "4:5", "9:16", "4:3", "16:9"];
const PREVIEW_SIDE = 1000;

let server; // Its methods and limits.
let photo; // The one on show.
const running = {};

/** Run a task in place of the last one of its kind, and put any failure into words. */
async function start(kind, subject, task) {
  running[kind]?.abort();
  const { signal } = (running[kind] = new AbortController());
  try {
    await task(signal);
  } catch (error) {
    if (!signal.aborted) view.warn(`${subject}: ${error.message.replace(/^the photo: /, "")}`);
  }
}

async function connect() {
  const [methods, { limits }] = await Promise.all([get("v1/methods"), get("health")]);
  const options = methods.map((one) => new Option(one.name, one.name, one.default, one.default));
  $("method").replaceChildren(...options);
  return { methods, limits };
}

function open(file) {
  if (!file) return view.warn("That is not a file. Choose, drop or paste a photo.");
  start("open", file.name, async (signal) => {
    view.say("Reading the photo…");
    server ??= await connect();
    if (file.size > server.limits.max_upload_mb * 1e6) {
      throw new Error(`the file is over the limit of ${server.limits.max_upload_mb} MB`);
    }
    // The server makes the copy, since it reads formats that browsers do not.
    const whole = { method: "center", aspect: 1 };
    const { width, height } = (await post("crop/boxes", file, whole, signal)).json;
    const scale = Math.min(1, PREVIEW_SIDE / Math.max(width, height));
    const size = [width, height].map((side) => Math.max(1, Math.round(side * scale))).join("x");
    const query = { method: "center", size, format: "png" };
    const preview = (await post("crop", file, query, signal)).blob;
    const bitmap = await createImageBitmap(preview);
    signal.throwIfAborted();

    photo = { file, width, height, preview, bitmap };
    view.showPhoto(photo);
    start("methods", file.name, showMethods);
  });
}

/** Show the cut-out, the objects and the crops of the chosen method. */
function useMethod(method) {
  $("method").value = method;
  for (const tile of $("methods").children) tile.ariaPressed = tile.value === method;
  return start("subject", photo.file.name, async (signal) => {
    view.clearSubject();
    view.say(`Running ${method}… A method's first use can take some seconds.`);
    const aspects = [["method", method], ...ASPECTS.map((aspect) => ["aspect", aspect])];
    const [found, windows, cutout] = await Promise.all([
      post("objects", photo.file, { method }, signal),
      post("crop/boxes", photo.file, aspects, signal),
      post("cutout", photo.preview, { method }, signal).catch((error) => {
        if (error.status !== 422) throw error;
      }),
    ]);
    signal.throwIfAborted();
    view.showObjects(found.json);
    view.showCutout(cutout?.blob);
    view.setSplit(Math.round(100 * found.json.focal_point[0]));
    for (const [aspect, box] of Object.entries(windows.json.crops)) showCrop(aspect, box);
    view.say("");
  });
}

function showCrop(aspect, [left, top, right, bottom]) {
  const [width, height] = [right - left, bottom - top];
  const onclick = () => download("crop", aspect.replace(":", "-"), { aspect });
  const tile = view.addTile($("crops"), aspect, onclick);
  tile.ariaLabel = `Download the ${aspect} crop, ${width} by ${height} pixels`;
  tile.style.setProperty("--shape", aspect.split(":").reduce((across, down) => across / down));
  view.setNote(tile, `${width} × ${height}`);
  const scale = photo.bitmap.width / photo.width;
  view.paint(tile, photo.bitmap, [left, top, width, height].map((value) => value * scale));
}

/** Show the chosen method's results, then every method's map, one by one for fair times. */
async function showMethods(signal) {
  $("methods").replaceChildren();
  const tiles = server.methods.map(({ name, summary }) => {
    const tile = view.addTile($("methods"), name, () => useMethod(name));
    view.setNote(tile, "waiting");
    return Object.assign(tile, { value: name, title: summary, ariaBusy: true });
  });
  await useMethod($("method").value);
  for (const tile of tiles) {
    signal.throwIfAborted();
    try {
      await showMap(tile, signal);
    } catch (error) {
      view.setNote(tile, error.message);
    }
    tile.ariaBusy = false;
  }
}

async function showMap(tile, signal) {
  const ask = () => post("map", photo.preview, { method: tile.value }, signal);
  view.setNote(tile, "running");
  let answer = await ask();
  if (answer.firstUse) answer = await ask(); // That time included loading or compiling.
  view.paint(tile, await createImageBitmap(answer.blob));
  view.setNote(tile, `${answer.milliseconds.toFixed(answer.milliseconds < 10 ? 1 : 0)} ms`);
}

function download(path, tag, query = {}) {
  const { file } = photo;
  start(`download ${tag}`, file.name, async (signal) => {
    view.say("Preparing the download…");
    const { blob } = await post(path, file, { method: $("method").value, ...query }, signal);
    const extension = blob.type.split("/")[1].replace("jpeg", "jpg");
    view.save(blob, `${file.name.replace(/\.\w+$/, "")}.${tag}.${extension}`);
    view.say("");
  });
}

async function drawSample() {
  const image = Object.assign(new Image(), { src: "page/sample.svg" });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d").drawImage(image, 0, 0);
  return new File([await canvas.convertToBlob()], "sample.png");
}

$("choose").onclick = () => $("file").click();
$("file").onchange = ({ target }) => {
  if (target.files.length) open(target.files[0]);
  target.value = ""; // So that the same file can be chosen again.
};
$("sample").onclick = () => start("sample", "The sample", async () => open(await drawSample()));
$("method").onchange = ({ target }) => useMethod(target.value);
$("split").oninput = ({ target }) => view.setSplit(target.value);
for (const path of ["cutout", "mask", "objects", "map"]) {
  $(`save-${path}`).onclick = () => download(path, path);
}
$("error").onclick = () => view.warn("");
document.addEventListener("keydown", ({ key }) => key === "Escape" && view.warn(""));

const setDragging = (on) => document.body.classList.toggle("dragging", on);
document.onpaste = (event) => open(event.clipboardData.files[0]);
document.ondragleave = () => setDragging(false);
document.ondragover = (event) => {
  event.preventDefault();
  setDragging(true);
};
document.ondrop = (event) => {
  event.preventDefault();
  setDragging(false);
  open(event.dataTransfer.files[0]);
};
