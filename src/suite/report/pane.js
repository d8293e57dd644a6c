// One window on a frame: a picture, or two laid over each other, under the outlines and the pin.

// In screen pixels: the least width of a change in a shrunk diff, and how near the pointer must come.
const CHANGE_WIDTH = 2, SNAP_REACH = 12;

class Pane {
  // `sizes` has the size of each picture there is, and `whole` is the size that covers them all.
  constructor(viewer, roles, sizes, whole) {
    Object.assign(this, { viewer, whole });
    this.canvases = {};
    this.layers = roles.map((role) => make("div", { className: "layer" }, sizes[role]
      ? this.canvases[role] = this.place(make("canvas", { className: role, width: 0, height: 0 }), 0, 0, ...sizes[role])
      : make("span", { className: "faint absent" }, `no ${role === "expected" ? "golden" : role}`)));
    this.thickened = make("canvas", { className: "thickened", hidden: true });
    this.outlines = make("div", { className: "outlines" });
    this.marker = make("div", { className: "marker", hidden: true });
    this.sheet = make("div", {
      className: "sheet",
      onpointermove: (event) => event.pointerType !== "touch" && viewer.setHover(this.pixelUnder(event)),
      onpointerleave: () => viewer.setHover(null),
      // A click's own place is cut to whole screen pixels.
      onpointerup: (event) => { this.released = this.pixelUnder(event); },
      onclick: () => this.released && viewer.togglePin(this.released),
    }, ...this.layers, this.thickened, this.outlines, this.marker);
    this.window = make("div", {
      className: "window", tabIndex: 0, role: "img", ariaLabel: `${roles.join(" and ")}; the arrow keys move the zoom`,
      onkeydown: (event) => viewer.onArrow(event), onscroll: () => viewer.scrollWith(this),
    }, this.sheet);
    this.caption = make("figcaption");
    this.element = make("figure", {}, this.caption, this.window);
    this.resizes = new ResizeObserver(() => this.fit());
    this.resizes.observe(this.sheet);
  }

  // Sets an element's box, in the picture's pixels.
  place(element, left, top, width, height) {
    const [across, down] = this.whole.map((side) => (length) => `${100 * length / side}%`);
    Object.assign(element.style, { left: across(left), top: down(top), width: across(width), height: down(height) });
    return element;
  }

  get scale() {
    return this.sheet.getBoundingClientRect().width / this.whole[0];
  }

  // In a shrunk picture nobody can hit one pixel, so a change nearby draws the pointer.
  pixelUnder(event) {
    const box = this.sheet.getBoundingClientRect();
    const pixel = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height]
      .map((share, axis) => clamp(Math.floor(share * this.whole[axis]), 0, this.whole[axis] - 1));
    return this.diff && this.isShrunk && nearestChange(this.diff, pixel, Math.ceil(SNAP_REACH / this.scale)) || pixel;
  }

  // `diff` is the picture to find changes in, if the frame has one.
  draw(images, diff, areas) {
    for (const [role, canvas] of Object.entries(this.canvases)) putImage(canvas, images[role]);
    this.outlines.replaceChildren(...areas.map(({ left, top, right, bottom }) =>
      this.place(make("div", { className: "outline" }), left, top, right - left, bottom - top)));
    this.diff = diff;
    this.fit();
  }

  fit() {
    const scale = this.scale;
    this.split();
    this.isShrunk = scale > 0 && scale < 0.999;
    this.sheet.classList.toggle("shrunk", this.isShrunk);
    this.thickened.hidden = !(this.isShrunk && this.diff && this.canvases.diff);
    if (this.thickened.hidden) return;
    putImage(this.place(this.thickened, 0, 0, ...this.whole), shrinkChanges(this.diff, Math.ceil(CHANGE_WIDTH / scale)));
  }

  mark(pixel) {
    this.marker.hidden = !pixel;
    if (pixel) this.place(this.marker, ...pixel, 1, 1);
  }

  // Centres the pixel, unless it is well in view.
  reveal([x, y]) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.window;
    const isInView = (at, start, length) => Math.abs(at - start - length / 2) < length * 0.45;
    if (isInView(x, scrollLeft, clientWidth) && isInView(y, scrollTop, clientHeight)) return;
    this.window.scrollTo(x - clientWidth / 2, y - clientHeight / 2);
  }

  // Shows the first picture up to the slider, and the second after it.
  split() {
    if (this.viewer.mode !== "slider") return;
    const edge = this.window.scrollLeft + this.viewer.share * this.window.clientWidth;
    this.layers[0].style.clipPath = `inset(0 calc(100% - ${edge}px) 0 0)`;
    this.layers[1].style.clipPath = `inset(0 0 0 ${edge}px)`;
  }

  finish() {
    this.resizes.disconnect();
  }
}

// With no image, the canvas gives up its memory.
function putImage(canvas, image) {
  Object.assign(canvas, { width: image?.width ?? 0, height: image?.height ?? 0 });
  if (image) canvas.getContext("2d").putImageData(image, 0, 0);
}
