// The view of `glbake test`.

const MODES = { side: "Side by side", slider: "Slider", blink: "Blink", diff: "Diff" };
const ZOOM_REACH = 5, ZOOM_CELL = 12, BLINK_MS = 500;

// A canvas would premultiply the pixels and cut them to 8 bits, so it cannot give their values.
// WebGL could, but not everywhere. This reads the kinds of PNG that glbake writes; for any other
// kind it gives null, and the canvas's values are shown as approximate.
async function readStored(bytes) {
  const view = new DataView(bytes.buffer);
  const width = view.getUint32(16), height = view.getUint32(20), depth = bytes[24];
  const channels = { 2: 3, 6: 4 }[bytes[25]];
  const chunks = [];
  for (let at = 8; at < bytes.length; at += 12 + view.getUint32(at)) {
    const name = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    if (name === "IDAT") chunks.push(bytes.subarray(at + 8, at + 8 + view.getUint32(at)));
    if (name === "tRNS") return null;
  }
  if (!channels || bytes[28]) return null;
  const stream = new Blob(chunks).stream().pipeThrough(new DecompressionStream("deflate"));
  const rows = new Uint8Array(await new Response(stream).arrayBuffer());
  const step = channels * depth / 8, stride = width * step + 1;
  for (let y = 0; y < height; y++) unfilter(rows, y * stride, stride, step);
  return (x, y) => [0, 1, 2, 3].map((channel) => {
    const at = y * stride + 1 + x * step + channel * depth / 8;
    if (channel >= channels) return 255;
    return depth === 8 ? rows[at] : (rows[at] * 256 + rows[at + 1]) / 257;
  });
}

function unfilter(rows, start, stride, step) {
  const filter = rows[start];
  for (let i = 1; filter && i < stride; i++) {
    const at = start + i;
    const left = i > step ? rows[at - step] : 0;
    const up = start ? rows[at - stride] : 0;
    const corner = start && i > step ? rows[at - stride - step] : 0;
    if (filter < 4) rows[at] += filter === 1 ? left : filter === 2 ? up : (left + up) >> 1;
    else rows[at] += paeth(left, up, corner);
  }
}

function paeth(left, up, corner) {
  const toLeft = Math.abs(up - corner), toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

function readShown(bitmap) {
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
  context.drawImage(bitmap, 0, 0);
  return (x, y) => [...context.getImageData(x, y, 1, 1).data];
}

async function loadPicture(encoded, withValues) {
  if (!encoded) return null;
  const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
  const bitmap = await createImageBitmap(new Blob([bytes]), { colorSpaceConversion: "none" });
  if (!withValues) return { bitmap };
  const stored = await readStored(bytes).catch(() => null);
  return { bitmap, isExact: Boolean(stored), at: stored ?? readShown(bitmap) };
}

class Viewer {
  constructor(job) {
    Object.assign(this, { job, mode: "side", split: 0.5, isBlinkOn: false, pictures: {} });
    const pixels = job.frames.map((frame) => frame.flip ?? frame.pixels ?? 0);
    this.index = pixels.indexOf(Math.max(...pixels));
    this.buttons = Object.entries(MODES).map(([mode, label]) =>
      make("button", { value: mode, onclick: () => this.setMode(mode) }, label));
    this.scrubber = make("input", {
      type: "range", className: "scrubber", min: 0, max: job.frames.length - 1, value: this.index,
      oninput: () => this.show(Number(this.scrubber.value)),
    });
    this.label = make("span", { className: "faint frame" });
    this.stage = make("div", { className: "stage" });
    this.zoom = make("div", { className: "zoom" });
    this.element = make("div", {},
      make("div", { className: "controls" }, ...this.buttons,
        job.frames.length > 1 && make("label", {}, "Frame ", this.scrubber), this.label),
      make("div", { className: "viewer" }, this.stage, this.zoom));
  }

  async show(index) {
    index = this.index = this.scrubber.value = clamp(index, 0, this.job.frames.length - 1);
    const frame = this.job.frames[index];
    const [expected, actual, diff] = await Promise.all(["expected", "actual", "diff"].map((role) =>
      loadPicture(frame.pictures?.[role], role !== "diff").catch(() => null)));
    if (index !== this.index) return;
    this.pictures = { expected, actual, diff };
    const bitmaps = [expected, actual].filter(Boolean).map((picture) => picture.bitmap);
    this.width = Math.max(1, ...bitmaps.map((bitmap) => bitmap.width));
    this.height = Math.max(1, ...bitmaps.map((bitmap) => bitmap.height));
    this.point = frame.max_at ?? [this.width >> 1, this.height >> 1];
    this.label.textContent = this.describe(frame);
    this.setMode(this.mode);
  }

  describe(frame) {
    const { frame_count: count, failed_frames: failed, frames } = this.job;
    return [
      count > 1 && `frame ${frame.frame} at ${Number(frame.time.toFixed(3))} s`,
      frame.pixels && `${frame.pixels} pixels differ, by up to ${Number(frame.max.toFixed(2))}`,
      "flip" in frame && `FLIP ${frame.flip.toFixed(4)}`,
      failed > frames.length && `${frames.length} of the ${failed} failed frames are in this page`,
      !frame.pictures && `too large for this page: see ${frame.actual ?? frame.expected}`,
    ].filter(Boolean).join(" · ");
  }

  setMode(mode) {
    this.mode = mode;
    for (const button of this.buttons) button.ariaPressed = button.value === mode;
    this.stage.classList.toggle("single", mode !== "side");
    this.panes = (mode === "side" ? ["expected", "actual", "diff"] : [mode]).map((role) => this.makePane(role));
    const hadFocus = this.stage.contains(document.activeElement);
    this.stage.replaceChildren(...this.panes.map((pane) => pane.figure));
    if (hadFocus) this.panes[0].canvas.focus();
    clearInterval(this.timer);
    if (mode === "blink") {
      this.timer = setInterval(() => { this.isBlinkOn = !this.isBlinkOn; this.paint(); }, BLINK_MS);
    }
    this.paint();
    this.inspect(...this.point);
  }

  makePane(role) {
    const canvas = make("canvas", {
      width: this.width, height: this.height, tabIndex: 0, role: "img",
      ariaLabel: `${role} picture; the arrow keys move the zoom`,
      onpointermove: (event) => this.inspect(Math.floor(event.offsetX / canvas.clientWidth * this.width),
        Math.floor(event.offsetY / canvas.clientHeight * this.height)),
      onkeydown: (event) => this.movePoint(event),
    });
    const slider = role === "slider" && make("input", {
      type: "range", className: "split", min: 0, max: 100, value: this.split * 100, ariaLabel: "Split",
      oninput: () => { this.split = slider.value / 100; this.paint(); },
    });
    const caption = make("figcaption");
    return { role, canvas, caption, figure: make("figure", {}, caption, canvas, slider) };
  }

  paint() {
    for (const { role, canvas, caption } of this.panes) {
      const context = canvas.getContext("2d");
      const shown = role === "slider" ? "expected" : role !== "blink" ? role : this.isBlinkOn ? "actual" : "expected";
      context.clearRect(0, 0, this.width, this.height);
      if (this.pictures[shown]) context.drawImage(this.pictures[shown].bitmap, 0, 0);
      caption.textContent = role === "slider" ? "expected | actual" : shown + (this.pictures[shown] ? "" : ": none");
      if (role !== "slider") continue;
      const left = Math.round(this.split * this.width), rest = this.width - left;
      context.clearRect(left, 0, rest, this.height);
      if (this.pictures.actual) {
        context.drawImage(this.pictures.actual.bitmap, left, 0, rest, this.height, left, 0, rest, this.height);
      }
    }
  }

  movePoint(event) {
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!move) return;
    event.preventDefault();
    const step = event.shiftKey ? 10 : 1;
    this.inspect(this.point[0] + move[0] * step, this.point[1] + move[1] * step);
  }

  inspect(x, y) {
    [x, y] = this.point = [clamp(x, 0, this.width - 1), clamp(y, 0, this.height - 1)];
    const row = (name, cells) => name.padEnd(9) + cells.map((cell) => String(cell).padStart(6)).join("");
    const rounded = (values) => values.map((value) => Number(value.toFixed(1)));
    const lines = [`pixel (${x}, ${y})`, row("", [..."RGBA"])];
    const values = [];
    for (const role of ["expected", "actual"]) {
      const picture = this.pictures[role];
      if (!picture || x >= picture.bitmap.width || y >= picture.bitmap.height) continue;
      values.push(picture.at(x, y));
      lines.push(row(role + (picture.isExact ? "" : "≈"), rounded(values.at(-1))));
    }
    if (values.length === 2) lines.push(row("change", rounded(values[1].map((value, i) => value - values[0][i]))));
    this.zoom.replaceChildren(this.magnify("expected"), this.magnify("actual"),
      make("pre", { className: "values" }, lines.join("\n")));
  }

  magnify(role) {
    const side = (2 * ZOOM_REACH + 1) * ZOOM_CELL, middle = ZOOM_REACH * ZOOM_CELL;
    const canvas = make("canvas", { width: side, height: side });
    const context = canvas.getContext("2d");
    const bitmap = this.pictures[role]?.bitmap;
    context.imageSmoothingEnabled = false;
    if (bitmap) {
      context.drawImage(bitmap, this.point[0] - ZOOM_REACH, this.point[1] - ZOOM_REACH,
        side / ZOOM_CELL, side / ZOOM_CELL, 0, 0, side, side);
    }
    for (const [color, grow] of [["#000", 1.5], ["#fff", 0.5]]) {
      context.strokeStyle = color;
      context.strokeRect(middle - grow, middle - grow, ZOOM_CELL + 2 * grow, ZOOM_CELL + 2 * grow);
    }
    return make("figure", {}, make("figcaption", {}, `${role}, zoomed`), canvas);
  }
}

function badge(job) {
  return make("span", { className: `badge ${job.status}` },
    job.status === "drift" && job.passed ? "drift, allowed" : job.status);
}

// Pictures are decoded only as their card nears the screen.
const nearScreen = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    nearScreen.unobserve(target);
    target.viewer.show(target.viewer.index);
  }
}, { rootMargin: "600px" });

function makeCard(job) {
  const messages = (findings) => findings.map((finding) => finding.message).join("\n");
  const facts = Object.entries({
    Problem: messages(job.problems), Cause: messages(job.causes), Warning: messages(job.warnings),
    "Passes with": job.passes_with, Accept: job.accept,
  }).filter(([, text]) => text);
  const viewer = job.frames.length ? new Viewer(job) : null;
  const card = make("section", { className: "card job", tabIndex: -1, viewer, jobName: job.name },
    make("header", {}, badge(job), make("h2", {}, job.name), make("span", { className: "faint" }, job.file)),
    make("dl", {}, ...facts.flatMap(([name, text]) => [make("dt", {}, name), make("dd", {}, make("pre", {}, text))])),
    viewer?.element);
  if (viewer) nearScreen.observe(card);
  return card;
}

function makeList(title, rows, open) {
  const table = make("table");
  for (const row of rows) table.append(row);
  return rows.length > 0 && make("details", { className: "card", open }, make("summary", {}, title), table);
}

function makeRow(name, ...cells) {
  return make("tr", { jobName: name }, ...cells.map((cell) => make("td", {}, cell)));
}

function makeHelp() {
  const keys = { "j k": "next and previous job", "1 2 3 4": "views", "[ ]": "frames",
    "Tab ← → ↑ ↓": "move the zoom in a picture", "/": "filter", t: "theme" };
  return make("p", { className: "faint" },
    ...Object.entries(keys).flatMap(([key, meaning]) => [make("kbd", {}, key), ` ${meaning}\u2003`]));
}

function onKey(event, filter) {
  if (event.target === filter && event.key === "Escape") filter.blur();
  if (event.target === filter || event.ctrlKey || event.metaKey || event.altKey) return;
  const cards = [...document.querySelectorAll(".job:not([hidden])")];
  const focused = document.activeElement.closest(".job");
  const viewer = (focused ?? cards.find((card) => card.getBoundingClientRect().bottom > 100))?.viewer;
  const go = (step) => {
    const card = cards[clamp(cards.indexOf(focused) + step, 0, cards.length - 1)];
    card?.focus();
    card?.scrollIntoView();
  };
  const actions = {
    j: () => go(1), k: () => go(-1), t: toggleTheme, "/": () => filter.focus(),
    "[": () => viewer?.show(viewer.index - 1), "]": () => viewer?.show(viewer.index + 1),
  };
  Object.keys(MODES).forEach((mode, i) => { actions[i + 1] = () => viewer?.point && viewer.setMode(mode); });
  if (!actions[event.key]) return;
  event.preventDefault();
  actions[event.key]();
}

function build() {
  const withStatus = (status) => results.jobs.filter((job) => job.status === status);
  const faulty = [...withStatus("failed"), ...withStatus("drift")];
  const sound = results.jobs.filter((job) => !["failed", "drift"].includes(job.status));
  const totals = `${results.passed} passed, ${results.failed} failed`;
  const filter = make("input", {
    type: "search", placeholder: "Filter by name", ariaLabel: "Filter by name",
    oninput: () => document.querySelectorAll(".job, tr").forEach((item) => {
      item.hidden = !item.jobName.toLowerCase().includes(filter.value.toLowerCase());
    }),
  });
  const main = document.querySelector("main");
  document.title = `glbake: ${totals}`;
  main.append(make("header", {}, make("h1", {}, `glbake test: ${totals}`), filter,
    make("button", { onclick: toggleTheme }, "Light / dark")));
  main.append(make("p", { className: "faint" }, results.jobs.find((job) => job.driver)?.driver));
  if (faulty.length) main.append(makeHelp());
  for (const job of faulty) main.append(makeCard(job));
  main.append(...[
    makeList(results.pruned ? "Goldens removed, which had no job" : "Goldens with no job",
      results.orphans.map((path) => makeRow(path, path)), true),
    makeList(`${sound.length} passed`, sound.map((job) => makeRow(job.name, badge(job), job.name,
      `${job.seconds} s`, job.warnings.map((warning) => warning.message).join("\n"))), !faulty.length),
  ].filter(Boolean));
  document.addEventListener("keydown", (event) => onKey(event, filter));
}

build();
