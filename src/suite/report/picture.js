// A picture of the run: its stored values, and the ways to show them.

const CHANNELS = { all: "RGBA", color: "RGB", alpha: "Alpha" };

function fromBase64(encoded) {
  const letters = atob(encoded), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

// A golden may be a JPEG under a PNG's name, and the browser's decoder is not glbake's.
async function readJpeg(bytes) {
  const bitmap = await createImageBitmap(new Blob([bytes]), { colorSpaceConversion: "none" });
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(bitmap, 0, 0);
  return { width, height, depth: 8, rgba: context.getImageData(0, 0, width, height).data, isApproximate: true };
}

async function loadPicture(encoded) {
  const bytes = fromBase64(encoded);
  return bytes[0] === 0xff ? readJpeg(bytes) : readPng(bytes);
}

// Null outside the picture.
function valuesAt(picture, x, y) {
  if (!picture || x >= picture.width || y >= picture.height) return null;
  const at = (y * picture.width + x) * 4;
  return [...picture.rgba.subarray(at, at + 4)];
}

// Whether some pixel has colour and no alpha, and whether any has alpha.
function surveyAlpha({ rgba }) {
  let hasClearColor = false, hasAlpha = false;
  for (let at = 0; at < rgba.length; at += 4) {
    if (rgba[at + 3]) hasAlpha = true;
    else if (rgba[at] | rgba[at + 1] | rgba[at + 2]) hasClearColor = true;
  }
  return { hasClearColor, hasAlpha };
}

// Premultiplied colour becomes straight as it does in glbake's own PNGs: alpha is first raised to
// the brightest channel, so that added light shows.
function toImageData({ width, height, depth, rgba }, channels, isPremultiplied) {
  const image = new ImageData(width, height), shown = image.data;
  if (depth === 8 && channels === "all" && !isPremultiplied) {
    shown.set(rgba);
    return image;
  }
  const toByte = depth === 16 ? 1 / 257 : 1;
  const isAlpha = channels === "alpha", divides = channels === "all" && isPremultiplied;
  for (let at = 0; at < shown.length; at += 4) {
    const alpha = divides ? Math.max(rgba[at], rgba[at + 1], rgba[at + 2], rgba[at + 3]) : rgba[at + 3];
    const gain = divides && alpha ? 255 / alpha : toByte;
    for (let i = 0; i < 3; i++) shown[at + i] = (isAlpha ? alpha : rgba[at + i]) * gain;
    shown[at + 3] = channels === "all" ? alpha * toByte : 255;
  }
  return image;
}
