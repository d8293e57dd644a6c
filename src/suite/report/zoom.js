// The pixels round one point of both pictures, and that point's stored values.

const ZOOM_REACH = 5, ZOOM_SIDE = 2 * ZOOM_REACH + 1;
const COMPARED = ["expected", "actual"];

// Rounded away from zero, as glbake's messages are, so that no change reads as 0.
const formatLevels = (levels) => Math.sign(levels) * Math.ceil(Math.abs(levels) * 1000 - 1e-6) / 1000 || 0;

// Each is a name, then R, G, B and A.
function valueRows(pictures, x, y) {
  const isDeep = COMPARED.map((role) => pictures[role]?.depth === 16);
  const values = COMPARED.map((role) => valuesAt(pictures[role], x, y));
  const rows = COMPARED.map((role, i) =>
    [role + (pictures[role]?.isApproximate ? " ≈" : ""), ...values[i] ?? Array(4).fill("–")]);
  if (!values.every(Boolean)) return rows;
  const [before, after] = values.map((rgba, i) => rgba.map((value) => isDeep[i] ? value : value * 257));
  const steps = after.map((value, i) => value - before[i]);
  if (isDeep[0] === isDeep[1]) rows.push(["change", ...steps.map((step) => isDeep[0] ? step : step / 257)]);
  if (isDeep[0] || isDeep[1]) rows.push(["in levels", ...steps.map((step) => formatLevels(step / 257))]);
  return rows;
}

function describeStorage(pictures, x, y) {
  const deep = COMPARED.filter((role) => pictures[role]?.depth === 16);
  const { expected } = pictures;
  return [
    deep.length && `${deep.length === 2 ? "Both are" : `The ${deep[0]} picture is`} 16-bit: 257 steps make a level.`,
    expected?.storedAs && valuesAt(expected, x, y) && `The golden holds ${expected.storedAs(x, y)}.`,
    expected?.isApproximate && "The golden is a JPEG, which this browser may read a little differently.",
  ].filter(Boolean).join(" ");
}

class Zoom {
  constructor(viewer) {
    // A tap here reaches the very pixel that a finger on the picture cannot.
    const onclick = (event) => {
      const box = event.target.getBoundingClientRect();
      viewer.movePin(...[event.clientX - box.left, event.clientY - box.top].map((offset) =>
        Math.floor(offset / box.width * ZOOM_SIDE) - ZOOM_REACH));
    };
    this.canvases = COMPARED.map(() => make("canvas", { width: ZOOM_SIDE, height: ZOOM_SIDE, onclick }));
    this.title = make("strong", { className: "pixel" });
    this.pin = make("button", { className: "pin", onclick: () => viewer.togglePin(viewer.point) }, "Pin");
    this.next = make("button", { className: "next", title: "Pin the next change (n)", onclick: () => viewer.stepArea(1) },
      "Next change");
    this.values = make("tbody");
    this.storage = make("p", { className: "faint storage" });
    this.element = make("div", { className: "zoom" },
      ...COMPARED.map((role, i) => make("figure", {}, make("figcaption", {}, `${role}, zoomed`),
        make("div", { className: "lens" }, this.canvases[i]))),
      make("div", { className: "readout" }, make("header", {}, this.title, this.next, this.pin),
        make("table", { className: "values" },
          make("thead", {}, make("tr", {}, ...["", ..."RGBA"].map((name) => make("th", {}, name)))), this.values),
        this.storage));
    this.show({}, {}, [0, 0], false);
  }

  show(pictures, images, [x, y], isPinned) {
    COMPARED.forEach((role, i) => {
      const context = this.canvases[i].getContext("2d");
      context.clearRect(0, 0, ZOOM_SIDE, ZOOM_SIDE);
      if (images[role]) context.putImageData(images[role], ZOOM_REACH - x, ZOOM_REACH - y);
    });
    this.title.textContent = `pixel (${x}, ${y})`;
    this.pin.ariaPressed = isPinned;
    this.values.replaceChildren(...valueRows(pictures, x, y).map(([name, ...cells], row) =>
      make("tr", {}, make("th", {}, name), ...cells.map((cell) =>
        make("td", { className: row >= COMPARED.length && cell ? "changed" : "" }, `${cell}`)))));
    this.storage.textContent = describeStorage(pictures, x, y);
  }
}
