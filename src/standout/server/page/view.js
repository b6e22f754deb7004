// Everything that draws. Text only ever goes in through textContent, so it stays text.

export const $ = (id) => document.getElementById(id);
const percent = (share) => `${100 * share}%`;

/** Say what is going on. An error stays until it is dismissed or something new begins. */
export function say(status) {
  $("status").textContent = status;
  if (status) warn("");
}

export function warn(error) {
  $("error").textContent = error;
  if (error) say("");
}

/** Show a blob in an image, or nothing, and free what it showed before. */
export function setImage(image, blob) {
  URL.revokeObjectURL(image.src);
  if (blob) image.src = URL.createObjectURL(blob);
  else image.removeAttribute("src");
}

export function showPhoto({ file, width, height, preview }) {
  document.body.classList.add("has-photo");
  $("results").hidden = false;
  $("results").style.setProperty("--shape", width / height);
  $("name").textContent = file.name;
  $("size").textContent = `${width} × ${height}`;
  setImage($("before"), preview);
  setImage($("photo"), preview);
}

export function clearSubject() {
  setImage($("after"), null);
  $("save-cutout").disabled = true;
  for (const id of ["boxes", "crops", "objects-note", "cutout-note"]) $(id).replaceChildren();
}

export function showCutout(blob) {
  setImage($("after"), blob);
  $("save-cutout").disabled = !blob;
  $("cutout-note").textContent = blob
    ? "Drag the line, or use the arrow keys, to compare."
    : "Nothing stands out enough to cut out. Another method may find something.";
}

export function setSplit(value) {
  $("split").value = value;
  $("compare").style.setProperty("--split", `${value}%`);
}

export function showObjects({ width, height, objects, focal_point: [x, y], confidence }) {
  const marks = objects.map(({ box: [left, top, right, bottom], score }) => {
    const box = mark("box", left / width, top / height);
    box.style.width = percent((right - left) / width);
    box.style.height = percent((bottom - top) / height);
    box.appendChild(document.createElement("b")).textContent = score.toFixed(2);
    return box;
  });
  $("boxes").replaceChildren(...marks, ...(objects.length ? [mark("focus", x, y)] : []));
  const count = objects.length === 1 ? "1 object" : `${objects.length} objects`;
  $("objects-note").textContent = objects.length
    ? `${count}, with confidence ${confidence.toFixed(2)}. The dot is the focal point.`
    : "No objects found.";
}

function mark(className, x, y) {
  const element = Object.assign(document.createElement("span"), { className });
  Object.assign(element.style, { left: percent(x), top: percent(y) });
  return element;
}

/** Add a button with a picture and a caption. */
export function addTile(parent, title, onclick) {
  const tile = $("tile").content.firstElementChild.cloneNode(true);
  tile.querySelector("b").textContent = title;
  return parent.appendChild(Object.assign(tile, { onclick }));
}

export function setNote(tile, text) {
  tile.querySelector(".note").textContent = text;
}

/** Draw a picture on a tile, or the part of it that is given in its own pixels. */
export function paint(tile, bitmap, [x, y, width, height] = [0, 0, bitmap.width, bitmap.height]) {
  const canvas = tile.querySelector("canvas");
  [canvas.width, canvas.height] = [Math.ceil(width), Math.ceil(height)];
  canvas.getContext("2d").drawImage(bitmap, x, y, width, height, 0, 0, canvas.width, canvas.height);
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
