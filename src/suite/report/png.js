// Reads any PNG to the values that glbake compares. A canvas cannot give them: it premultiplies,
// and cuts to 8 bits. Only files that libpng has accepted or glbake has written come here.

const PNG_GREY = 0, PNG_PALETTE = 3;
const PNG_CHANNELS = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
// Each pass's first column and row, and its steps across and down.
const ADAM7 = [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

// 24 bytes are enough.
function pngSize(bytes) {
  const view = new DataView(bytes.buffer);
  return [view.getUint32(16), view.getUint32(20)];
}

function readChunks(bytes) {
  const view = new DataView(bytes.buffer);
  const chunks = {};
  for (let at = 8; !chunks.IEND; at += 12 + view.getUint32(at)) {
    const name = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    (chunks[name] ??= []).push(bytes.subarray(at + 8, at + 8 + view.getUint32(at)));
  }
  return chunks;
}

function paeth(left, up, corner) {
  const toLeft = Math.abs(up - corner), toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

function unfilter(filter, row, above, step) {
  for (let i = 0; filter && i < row.length; i++) {
    const left = i < step ? 0 : row[i - step], up = above[i];
    if (filter < 4) row[i] += filter === 1 ? left : filter === 2 ? up : (left + up) >> 1;
    else row[i] += paeth(left, up, i < step ? 0 : above[i - step]);
  }
}

function sampleOfRow(row, index, bits) {
  if (bits === 8) return row[index];
  if (bits === 16) return row[2 * index] << 8 | row[2 * index + 1];
  return row[index * bits >> 3] >> (8 - bits - index * bits % 8) & (1 << bits) - 1;
}

// The file's own samples, one to an element, in reading order.
function readSamples(data, { width, height, bits, channels, isInterlaced }) {
  const samples = new (bits === 16 ? Uint16Array : Uint8Array)(width * height * channels);
  let at = 0;
  for (const [left, top, across, down] of isInterlaced ? ADAM7 : [[0, 0, 1, 1]]) {
    const columns = Math.ceil((width - left) / across), length = Math.ceil(columns * channels * bits / 8);
    let above = new Uint8Array(length);
    for (let y = top; y < height && columns > 0; y += down, at += 1 + length) {
      const row = data.subarray(at + 1, at + 1 + length);
      unfilter(data[at], row, above, Math.ceil(channels * bits / 8));
      above = row;
      if (bits === 8 && across === 1) {
        samples.set(row, y * width * channels);
        continue;
      }
      for (let column = 0; column < columns; column++) {
        const to = (y * width + left + column * across) * channels;
        for (let i = 0; i < channels; i++) samples[to + i] = sampleOfRow(row, column * channels + i, bits);
      }
    }
  }
  return samples;
}

function expandPalette(indexes, colors, alphas = []) {
  const rgba = new Uint8Array(indexes.length * 4);
  indexes.forEach((index, pixel) => {
    for (let i = 0; i < 3; i++) rgba[pixel * 4 + i] = colors[index * 3 + i];
    rgba[pixel * 4 + 3] = alphas[index] ?? 255;
  });
  return rgba;
}

// `key` is a tRNS chunk, which names the one colour that is clear.
function expandColors(samples, { bits, channels }, key) {
  if (channels === 4) return samples;
  const rgba = new samples.constructor(samples.length / channels * 4);
  const most = (1 << bits) - 1, opaque = Math.max(most, 255), gain = opaque / most;
  const next = channels === 3 ? 1 : 0;
  const clear = [0, next, 2 * next].map((i) => key ? sampleOfRow(key, i, 16) & most : -1);
  for (let from = 0, to = 0; to < rgba.length; from += channels, to += 4) {
    const red = samples[from], green = samples[from + next], blue = samples[from + 2 * next];
    rgba[to] = red * gain;
    rgba[to + 1] = green * gain;
    rgba[to + 2] = blue * gain;
    if (channels === 2) rgba[to + 3] = samples[from + 1];
    else rgba[to + 3] = red === clear[0] && green === clear[1] && blue === clear[2] ? 0 : opaque;
  }
  return rgba;
}

// `rgba` has `depth` bits a channel, 8 or 16. Where the file holds something else for a pixel,
// `storedAs` says what.
async function readPng(bytes) {
  const { IHDR: [header], IDAT, PLTE, tRNS } = readChunks(bytes);
  const [width, height] = pngSize(bytes), bits = header[8], type = header[9];
  const format = { width, height, bits, channels: PNG_CHANNELS[type], isInterlaced: header[12] > 0 };
  const stream = new Blob(IDAT).stream().pipeThrough(new DecompressionStream("deflate"));
  const samples = readSamples(new Uint8Array(await new Response(stream).arrayBuffer()), format);
  const kind = type === PNG_PALETTE ? "palette entry" : type === PNG_GREY && bits < 8 && `${bits}-bit grey`;
  return {
    width, height, depth: Math.max(bits, 8),
    rgba: type === PNG_PALETTE ? expandPalette(samples, PLTE[0], tRNS?.[0]) : expandColors(samples, format, tRNS?.[0]),
    storedAs: kind ? (x, y) => `${kind} ${samples[y * width + x]}` : null,
  };
}
