// Correcting the subject by a point or a box: with a mouse, a finger or the keyboard.

import { find } from "./api.js";
import { $, arrowStep, clamp, onDrag, place, pointOn } from "./dom.js";
import { changed, historyOf, resultOf, state } from "./photos.js";
import { run } from "./tasks.js";

const TAP = 8; // The pixels that a finger may slip and still mean a point.
const picker = $("picker");
let from = [0.5, 0.5]; // The cursor's corners, which are one if it is a point.
let to = from;
let pending = 0;
let last; // Each correction builds on the one before.

export function drawUndo() {
  $("undo").disabled = $("restart").disabled = pending || historyOf(state.current).length < 2;
  picker.ariaBusy = pending > 0;
}

const box = () => [Math.min, Math.max].flatMap((pick) => from.map((at, axis) => pick(at, to[axis])));

function setCursor(first, second = first) {
  [from, to] = [first, second].map((point) => point.map((at) => clamp(at)));
  place($("cursor"), box()).classList.toggle("point", String(from) === String(to));
}

/** Return the cursor as the server spells a choice. A box with no area is its middle. */
function choice({ width, height }) {
  const [left, top, right, bottom] = box().map((at, side) => Math.round(at * [width, height][side % 2]));
  if (left < right && top < bottom) return [left, top, right, bottom].join();
  return from.map((at, axis) => ((at + to[axis]) / 2).toFixed(4)).join();
}

async function apply() {
  const [{ current: photo, method }, before] = [state, last];
  const history = historyOf(photo);
  const query = { [$("correct-form").verb.value]: choice(resultOf(photo).facts), method };
  setCursor(to);
  last = run("Correcting", async (signal) => {
    pending++;
    changed();
    try {
      await before;
      history.push(await find(query, { photo: photo.file, result: history.at(-1).result }, signal));
    } catch (error) {
      // The server repeats the choice in numbers, which the user never saw.
      throw new Error(error.message.replace(/(at the point|in the box) [\d.,]+$/, "there"));
    } finally {
      pending--;
      changed();
    }
  });
}

function keep(length) {
  historyOf(state.current).length = length;
  changed();
}

function follow(first, latest) {
  const moved = Math.hypot(latest.clientX - first.clientX, latest.clientY - first.clientY) > TAP;
  setCursor(pointOn(picker, first), pointOn(picker, moved ? latest : first));
}

onDrag(picker, {
  move: follow,
  end(first, latest) {
    follow(first, latest);
    apply();
  },
  cancel: () => setCursor(to),
});

picker.onkeydown = (event) => {
  const moved = arrowStep(event.key)?.map((step, axis) => to[axis] + step);
  if (moved) setCursor(event.shiftKey ? from : moved, moved);
  else if (event.key === "Enter" || event.key === " ") apply();
  else if (event.key === "Escape") setCursor(to);
  else return;
  event.preventDefault();
};
document.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "z" && (ctrlKey || metaKey) && !$("correct-form").hidden) $("undo").click();
});
$("undo").onclick = () => keep(historyOf(state.current).length - 1);
$("restart").onclick = () => keep(1);
setCursor(to);
