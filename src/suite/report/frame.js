// What there is to show, and to say, of one failed frame.

const ROLES = ["expected", "actual", "diff"];

const isResized = (frame) => `${frame.expected_size}` !== `${frame.actual_size}`;

// The size of each picture in the page. No decoding is needed, so a card has its height at once.
function frameSizes(frame) {
  return Object.fromEntries(Object.entries(frame.pictures ?? {}).map(([role, encoded]) =>
    [role, frame[`${role}_size`] ?? pngSize(fromBase64(encoded.slice(0, 32)))]));
}

async function loadFrame(frame) {
  const pictures = {}, faults = [];
  await Promise.all(ROLES.filter((role) => frame[role] && frame.pictures).map(async (role) => {
    try {
      pictures[role] = await loadPicture(frame.pictures[role]);
    } catch {
      faults.push(`${frame[role]} could not be read for this page.`);
    }
  }));
  const diff = isResized(frame) ? null : pictures.diff;
  const compared = COMPARED.map((role) => pictures[role]).filter(Boolean);
  const surveys = compared.map(surveyAlpha);
  const hasClearColor = surveys.some((survey) => survey.hasClearColor);
  const clearChanges = hasClearColor && diff && compared.length === 2 ? countClearChanges(pictures) : 0;
  return {
    pictures, faults, diff, hasClearColor, clearChanges, areas: diff ? findAreas(diff) : [],
    looksBlank: clearChanges > frame.pixels / 2 || (hasClearColor && !surveys.some((survey) => survey.hasAlpha)),
  };
}

function describeFrame(job, frame) {
  const { frame_count: count, failed_frames: failed, frames } = job;
  const sides = (size) => size.join(" × ");
  return [
    count > 1 && `frame ${frame.frame} at ${Number(frame.time.toFixed(3))} s`,
    isResized(frame) ? `the sizes differ: expected ${sides(frame.expected_size)}, got ${sides(frame.actual_size)}`
      : frame.pixels && `${counted(frame.pixels, "pixel")} changed, by up to ${formatLevels(frame.max)}`,
    "flip" in frame && !isResized(frame) && `FLIP ${frame.flip.toFixed(4)}`,
    failed > frames.length && `${frames.length} of the ${failed} failed frames are listed here`,
  ].filter(Boolean).join(" · ");
}

function describeAlpha(job, { hasClearColor, clearChanges }, channels) {
  if (!hasClearColor) return "";
  if (job.alpha === "premultiplied") return "Premultiplied: colour with zero alpha is added light, and is shown as light.";
  const lead = clearChanges ? `In ${counted(clearChanges, "changed pixel")}, alpha is zero in both pictures.`
    : "Some pixels have colour under zero alpha.";
  return `${lead} Such colour is invisible, but it is stored, so it is compared. ` +
    (channels === "color" ? "It shows here because RGB leaves alpha out." : "Choose RGB to see it.");
}

// What stands in for a frame that is past the page's budget. Files beside the page become links.
function makeFileList(frame) {
  const link = (path) => results.folder && path.startsWith(results.folder)
    ? make("a", { href: `./${path.slice(results.folder.length).split("/").map(encodeURIComponent).join("/")}` }, path)
    : path;
  return make("div", { className: "notice files" }, "This frame's pictures did not fit in the page. They are in these files:",
    make("dl", {}, ...ROLES.filter((role) => frame[role]).flatMap((role) =>
      [make("dt", {}, role), make("dd", {}, make("pre", {}, link(frame[role])))])));
}
