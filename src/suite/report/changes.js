// Where a frame changed. This is read from the diff picture, so the job's tolerance, shift and
// ignored rectangles hold here too.

const MOST_AREAS = 40, CELLS_ACROSS = 96;

// From 1 (orange) to 256 (red), or 0 if unchanged: diff_picture.c gives only changes no blue.
const strengthAt = ({ rgba }, pixel) => rgba[pixel * 4 + 2] ? 0 : 256 - rgba[pixel * 4 + 1];

function forEachChange(diff, visit) {
  for (let y = 0, pixel = 0; y < diff.height; y++) {
    for (let x = 0; x < diff.width; x++, pixel++) {
      const strength = strengthAt(diff, pixel);
      if (strength) visit(x, y, strength);
    }
  }
}

function growArea(area, other) {
  area.left = Math.min(area.left, other.left);
  area.top = Math.min(area.top, other.top);
  area.right = Math.max(area.right, other.right);
  area.bottom = Math.max(area.bottom, other.bottom);
  if (other.strength > area.strength) Object.assign(area, { strength: other.strength, x: other.x, y: other.y });
}

// Changes in cells that touch make one area.
function gatherAreas(diff, cellSide) {
  // A spare column keeps the ends of two rows apart.
  const columns = Math.ceil(diff.width / cellSide) + 1;
  const cells = [];
  forEachChange(diff, (x, y, strength) => {
    const dot = { left: x, top: y, right: x + 1, bottom: y + 1, x, y, strength };
    const index = Math.floor(y / cellSide) * columns + Math.floor(x / cellSide);
    if (cells[index]) growArea(cells[index], dot);
    else cells[index] = dot;
  });
  const areas = [];
  cells.forEach((area, first) => {
    const reached = [first];
    delete cells[first];
    for (const index of reached) {
      for (const near of [-columns, 0, columns].flatMap((down) => [-1, 0, 1].map((across) => index + down + across))) {
        if (!cells[near]) continue;
        growArea(area, cells[near]);
        delete cells[near];
        reached.push(near);
      }
    }
    areas.push(area);
  });
  return areas;
}

// Boxes round every change, each with its strongest pixel as `x` and `y`. Scattered changes are
// gathered more coarsely until the boxes are few enough to read.
function findAreas(diff) {
  for (let side = Math.ceil(Math.max(diff.width, diff.height) / CELLS_ACROSS); ; side *= 2) {
    const areas = gatherAreas(diff, side);
    if (areas.length <= MOST_AREAS) return areas;
  }
}

// One pixel for each block of `side` by `side`: its strongest change, or clear. Plain shrinking
// would average a thin change away.
function shrinkChanges(diff, side) {
  const image = new ImageData(Math.ceil(diff.width / side), Math.ceil(diff.height / side));
  const shown = image.data;
  forEachChange(diff, (x, y, strength) => {
    const at = (Math.floor(y / side) * image.width + Math.floor(x / side)) * 4;
    shown[at + 1] = Math.min(256 - strength, shown[at + 3] ? shown[at + 1] : 255);
    shown[at] = shown[at + 3] = 255;
  });
  return image;
}

// Null if none is within `reach` pixels.
function nearestChange(diff, [fromX, fromY], reach) {
  let nearest = null, least = reach * reach;
  for (let y = Math.max(fromY - reach, 0); y < Math.min(fromY + reach, diff.height); y++) {
    for (let x = Math.max(fromX - reach, 0); x < Math.min(fromX + reach, diff.width); x++) {
      const distance = (x - fromX) ** 2 + (y - fromY) ** 2;
      if (distance < least && strengthAt(diff, y * diff.width + x)) [nearest, least] = [[x, y], distance];
    }
  }
  return nearest;
}

// How many changed pixels have no alpha in either picture.
function countClearChanges({ expected, actual, diff }) {
  let count = 0;
  forEachChange(diff, (x, y) => {
    const at = (y * diff.width + x) * 4 + 3;
    if (!expected.rgba[at] && !actual.rgba[at]) count++;
  });
  return count;
}
