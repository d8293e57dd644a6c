// The view of `glbake mutate`: a score for each file, and its source with every mutant marked.

const KILLED_BY = { hung: "killed: it hung", crashed: "killed: it crashed" };

const change = (mutant) => mutant.to ? `${mutant.from} \u2192 ${mutant.to}` : `dropped: ${mutant.from}`;
const survives = (mutant) => mutant.fate === "survived";
const totals = (tally) => `${tally.killed} killed, ${tally.survived} survived`;

// Cut, not rounded, so that only a perfect score reads 100.
function score({ killed, survived }) {
  return killed + survived ? `${(Math.floor(1000 * killed / (killed + survived)) / 10).toFixed(1)}%` : "-";
}

function describe(mutant) {
  const fate = survives(mutant) ? "survived" : KILLED_BY[mutant.fate] ?? `killed by ${mutant.job}`;
  return `${change(mutant)} (${fate})`;
}

// Columns count characters. A statement holds other mutants, so only tokens are marked.
function markLine(text, mutants) {
  const characters = [...text];
  const parts = [];
  let at = 0;
  for (const mutant of mutants.filter(({ kind }) => kind !== "statement")) {
    parts.push(characters.slice(at, mutant.column - 1).join(""));
    at = mutant.end_column - 1;
    parts.push(make("mark", { className: survives(mutant) ? "survived" : "killed", title: describe(mutant) },
      characters.slice(mutant.column - 1, at).join("")));
  }
  return [...parts, characters.slice(at).join("")];
}

function makeLine(text, number, mutants) {
  const survivors = mutants.filter(survives);
  const state = survivors.length ? "survived" : mutants.length ? "killed" : "";
  // A finger cannot hover for a title, so the focused line lists its mutants.
  const fates = mutants.length && make("ul", { className: "faint fates" },
    ...mutants.map((mutant) => make("li", {}, describe(mutant))));
  return make("tr", { className: state, tabIndex: -1 },
    make("th", { title: mutants.map(describe).join("\n") }, `${number}`),
    make("td", {}, make("code", {}, ...markLine(text, mutants))),
    make("td", {}, ...survivors.map((mutant) => make("code", { className: "change" }, change(mutant))), fates));
}

function makeFile(file, index) {
  const lines = file.source.replace(/[\r\n]+$/, "").split(/\r\n|\r|\n/);
  const onLine = lines.map(() => []);
  [...results.survivors, ...results.others]
    .filter((mutant) => mutant.file === file.file && mutant.fate !== "invalid")
    .sort((a, b) => a.column - b.column)
    .forEach((mutant) => onLine[mutant.line - 1].push(mutant));
  const listing = make("table", { className: "source" });
  lines.forEach((text, i) => listing.append(makeLine(text, i + 1, onLine[i])));
  return make("section", { className: "card", id: `file-${index}` },
    make("h2", {}, file.file),
    make("p", { className: "faint" }, `${score(file)}: ${totals(file)}. Used by ${file.jobs.join(", ")}`),
    listing);
}

function makeScores() {
  const row = (file, index) => make("tr", {},
    make("td", {}, make("a", { href: `#file-${index}` }, file.file)),
    make("td", {}, file.score !== null && make("meter", { max: 100, low: 60, high: 90, optimum: 100, value: file.score })),
    make("td", {}, score(file)), make("td", { className: "faint" }, totals(file)));
  return make("section", { className: "card" }, make("table", { className: "scores" }, ...results.files.map(row)));
}

function makeNotes() {
  const tried = results.survivors.length + results.others.length;
  return [
    "Each marked token was changed, one at a time. Red: every job still passed. Underlined: a job noticed. " +
      "Click or tap a line to see what became of each change.",
    tried < results.possible && `Tried ${tried} of ${results.possible} mutants.`,
    results.invalid && `Not counted: ${results.invalid} that did not compile.`,
    results.not_mutated.length && `Not mutated, as the code is inside a job: ${results.not_mutated.join(", ")}.`,
  ].filter(Boolean).map((note) => make("p", { className: "faint" }, note));
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const rows = [...document.querySelectorAll("tr.survived")];
  const step = { j: 1, k: -1 }[event.key];
  if (step) stepThrough(rows, step, "nearest");
  if (event.key === "t") toggleTheme();
}

document.title = `glbake mutate: ${totals(results)}, score ${score(results)}`;
document.querySelector("main").append(
  make("header", {}, make("h1", {}, document.title), make("button", { onclick: toggleTheme }, "Light / dark")),
  ...makeNotes(), makeKeyHelp({ "j k": "survivors", t: "theme" }),
  results.files.length ? makeScores() : "", ...results.files.map(makeFile));
document.addEventListener("keydown", onKey);
