// A job's failed frames: which one shows and how, and the pixel that the zoom is on.

const MODES = { side: "Side by side", slider: "Slider", blink: "Blink", diff: "Diff" };
const BLINK_MS = 500;
const NOTHING_LOADED = { pictures: {}, faults: [], areas: [] };

class Viewer {
  constructor(job) {
    Object.assign(this, {
      job, mode: "side", channels: null, isFullSize: false, hasOutlines: true, share: 0.5,
      pin: null, hover: null, loaded: NOTHING_LOADED, images: {}, panes: [],
    });
    this.zoom = new Zoom(this);
    this.stage = make("div", { className: "stage" });
    this.body = make("div", { className: "viewer" }, this.stage, this.zoom.element);
    this.files = make("div");
    this.note = make("p", { className: "notice note" });
    this.element = make("div", { className: job.alpha === "premultiplied" ? "frames light" : "frames" },
      this.makeControls(), this.makeScrubber(), this.body, this.files, this.note);
    this.show(job.opens_on);
  }

  makeControls() {
    this.switches = [];
    const button = (label, title, isOn, onclick) => {
      const element = make("button", { title, onclick }, label);
      this.switches.push(() => { element.ariaPressed = isOn(); });
      return element;
    };
    const group = (buttons) => make("span", { className: "group" }, ...buttons);
    const titles = { all: "Colour and alpha", color: "Colour alone", alpha: "Alpha alone" };
    this.controls = make("div", { className: "controls" },
      group(Object.entries(MODES).map(([mode, label], i) =>
        button(label, `${label} (${i + 1})`, () => this.mode === mode, () => this.setMode(mode)))),
      group(Object.entries(CHANNELS).map(([channels, label]) => button(label, `${titles[channels]} (a)`,
        () => (this.channels ?? "all") === channels, () => this.setChannels(channels)))),
      button("1:1", "Full size (z)", () => this.isFullSize, () => this.toggleFullSize()),
      button("Outline", "Outline the changes (o)", () => this.hasOutlines, () => this.toggleOutlines()));
    return this.controls;
  }

  makeScrubber() {
    const { length } = this.job.frames;
    const stepper = (label, ariaLabel, step) => make("button", { ariaLabel, onclick: () => this.stepFrame(step) }, label);
    this.scrubber = make("input", {
      type: "range", max: length - 1, ariaLabel: "Frame", oninput: () => this.show(Number(this.scrubber.value)),
    });
    this.label = make("span", { className: "faint frame" });
    return make("div", { className: "controls" }, length > 1 && make("span", { className: "scrubber" },
      stepper("‹", "Previous frame", -1), this.scrubber, stepper("›", "Next frame", 1)), this.label);
  }

  get frame() {
    return this.job.frames[this.index];
  }

  get probe() {
    return this.job.problems.find((problem) => problem.at && problem.frame === this.frame.frame)?.at;
  }

  get point() {
    const point = this.pin ?? this.hover ?? this.probe ?? this.frame.max_at ?? this.whole.map((side) => side >> 1);
    return point.map((at, axis) => clamp(at, 0, this.whole[axis] - 1));
  }

  show(index) {
    index = clamp(index, 0, this.job.frames.length - 1);
    if (index === this.index) return;
    this.index = this.scrubber.value = index;
    const sizes = frameSizes(this.frame);
    // The last frame's pixels stay up while the next is read, unless it is laid out differently.
    if (JSON.stringify(sizes) !== JSON.stringify(this.sizes)) {
      this.sizes = sizes;
      this.whole = [0, 1].map((axis) => Math.max(1, ...Object.values(sizes).map((size) => size[axis])));
      this.unload();
      this.layOut();
    }
    this.body.hidden = this.controls.hidden = !this.frame.pictures;
    this.files.replaceChildren(this.frame.pictures ? "" : makeFileList(this.frame));
    this.label.textContent = describeFrame(this.job, this.frame);
    this.load();
  }

  stepFrame(step) {
    this.show(this.index + step);
  }

  // Only cards near the screen hold pixels: a frame of 1080p takes some 70 MB.
  setNearScreen(isNear) {
    this.isNear = isNear;
    if (isNear) this.load();
    else this.unload();
    this.keepBlinking();
  }

  // One frame is read at a time, so scrubbing skips the frames that it passes.
  async load() {
    if (this.element.ariaBusy === "true") return;
    this.element.ariaBusy = true;
    while (this.isNear && this.loaded.frame !== this.frame) {
      const { frame } = this, loaded = await loadFrame(frame);
      if (!this.isNear || frame !== this.frame) continue;
      this.loaded = { ...loaded, frame };
      if (loaded.looksBlank && this.job.alpha !== "premultiplied") this.channels ??= "color";
      this.setChannels(this.channels);
      this.label.textContent = describeFrame(this.job, frame) +
        (loaded.areas.length > 1 ? ` · ${loaded.areas.length} areas` : "");
      if (!this.pin) this.reveal();
    }
    this.element.ariaBusy = false;
  }

  unload() {
    this.loaded = NOTHING_LOADED;
    this.images = {};
    this.draw();
  }

  setChannels(channels) {
    this.channels = channels;
    this.images = Object.fromEntries(Object.entries(this.loaded.pictures).map(([role, picture]) => [role,
      role === "diff" ? toImageData(picture, "all", false)
        : toImageData(picture, channels ?? "all", this.job.alpha === "premultiplied")]));
    this.note.textContent = [...this.loaded.faults, describeAlpha(this.job, this.loaded, channels)].join(" ").trim();
    this.draw();
  }

  cycleChannels() {
    const names = Object.keys(CHANNELS);
    this.setChannels(names[(names.indexOf(this.channels ?? "all") + 1) % names.length]);
  }

  setMode(mode) {
    this.mode = mode;
    this.layOut();
  }

  toggleFullSize() {
    this.isFullSize = !this.isFullSize;
    this.layOut();
  }

  toggleOutlines() {
    this.hasOutlines = !this.hasOutlines;
    this.draw();
  }

  caption(role) {
    return role + (isResized(this.frame) && role !== "diff" ? `, ${this.frame[`${role}_size`].join(" × ")}` : "");
  }

  layOut() {
    const sideBySide = (this.sizes.diff ? ROLES : COMPARED).map((role) => [role]);
    const groups = { side: sideBySide, diff: [["diff"]] }[this.mode] ?? [COMPARED];
    const hadFocus = this.stage.contains(document.activeElement);
    const old = this.isFullSize && this.stage.classList.contains("full") && this.panes[0].window;
    const centre = old && [old.scrollLeft + old.clientWidth / 2, old.scrollTop + old.clientHeight / 2];
    for (const pane of this.panes) pane.finish();
    this.panes = groups.map((roles) => new Pane(this, roles, this.sizes, this.whole));
    this.panes.forEach((pane, i) => { pane.caption.textContent = groups[i].map((role) => this.caption(role)).join(" | "); });
    this.stage.className = `stage ${this.mode}${this.isFullSize ? " full" : ""}`;
    this.stage.style = `--width: ${this.whole[0]}; --height: ${this.whole[1]}`;
    this.stage.replaceChildren(...this.panes.map((pane) => pane.element));
    if (this.mode === "slider") this.addSlider(this.panes[0]);
    if (hadFocus) this.panes[0].window.focus({ preventScroll: true });
    this.draw();
    this.reveal(centre || this.point);
    this.keepBlinking();
  }

  addSlider(pane) {
    pane.element.append(make("input", {
      type: "range", className: "split", max: 1000, value: this.share * 1000, ariaLabel: "Split",
      oninput: (event) => { this.share = event.target.value / 1000; pane.split(); },
    }));
  }

  keepBlinking() {
    clearInterval(this.timer);
    if (this.mode !== "blink" || !this.isNear) return;
    const [pane] = this.panes;
    let turn = 0;
    const blink = () => {
      pane.layers.forEach((layer, i) => { layer.hidden = i !== turn; });
      pane.caption.textContent = this.caption(COMPARED[turn]);
      turn = 1 - turn;
    };
    blink();
    this.timer = setInterval(blink, BLINK_MS);
  }

  draw() {
    const { diff, areas } = this.loaded;
    for (const pane of this.panes) pane.draw(this.images, diff, this.hasOutlines ? areas : []);
    for (const update of this.switches) update();
    this.zoom.next.hidden = !areas.length;
    this.inspect();
  }

  inspect() {
    this.zoom.show(this.loaded.pictures, this.images, this.point, Boolean(this.pin));
    for (const pane of this.panes) pane.mark(this.pin ? this.point : this.probe);
  }

  reveal(pixel = this.point) {
    for (const pane of this.isFullSize ? this.panes : []) pane.reveal(pixel);
  }

  // A pane that was made to follow reports a scroll too, which must not pull the leader back.
  scrollWith(leader) {
    const { scrollLeft, scrollTop } = leader.window;
    leader.split();
    if (leader.followedTo === `${scrollLeft} ${scrollTop}`) return;
    leader.followedTo = null;
    for (const pane of this.panes.filter((other) => other !== leader)) {
      pane.window.scrollTo(scrollLeft, scrollTop);
      pane.followedTo = `${pane.window.scrollLeft} ${pane.window.scrollTop}`;
    }
  }

  setHover(pixel) {
    this.hover = pixel;
    if (!this.pin) this.inspect();
  }

  setPin(pixel) {
    this.pin = pixel;
    this.inspect();
  }

  togglePin(pixel) {
    this.setPin(`${pixel}` === `${this.pin}` ? null : pixel);
  }

  goTo(pixel) {
    this.setPin(pixel.map((at, axis) => clamp(at, 0, this.whole[axis] - 1)));
    this.reveal();
  }

  movePin(across, down) {
    this.goTo([this.point[0] + across, this.point[1] + down]);
  }

  onArrow(event) {
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.movePin(...move.map((step) => event.shiftKey ? 10 * step : step));
  }

  stepArea(step) {
    const { areas } = this.loaded;
    if (!areas.length) return;
    const current = areas.findIndex(({ x, y }) => `${[x, y]}` === `${this.pin}`);
    const { x, y } = areas.at(current < 0 ? Math.min(step, 0) : (current + step) % areas.length);
    this.goTo([x, y]);
  }
}
