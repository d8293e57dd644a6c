// The page of `glbake test`: its head, its lists, the filter and the keys.

const KEY_HELP = {
  "j k": "jobs", "[ ]": "frames", "n p": "changes", "1 2 3 4": "views", z: "1:1", o: "outline", a: "channels",
  c: "copy accept", "/": "filter", Esc: "unpin, clear", t: "theme",
};

function makeList(className, title, rows, open) {
  const table = make("table");
  for (const row of rows) table.append(row);
  return rows.length > 0 && make("details", { className: `card list ${className}`, open, opensAtFirst: open },
    make("summary", {}, title), table);
}

function makeRow(name, ...cells) {
  return make("tr", { jobName: name }, ...cells.map((cell) => make("td", {}, cell)));
}

const matchCount = make("span", { className: "faint matches", role: "status" });
const filter = make("input", {
  type: "search", placeholder: "Filter by name", ariaLabel: "Filter by name", oninput: () => setFilter(filter.value),
});

function setFilter(text) {
  if (filter.value !== text) filter.value = text;
  for (const item of document.querySelectorAll(".job, .list tr")) {
    item.hidden = !item.jobName.toLowerCase().includes(text.toLowerCase());
  }
  for (const list of document.querySelectorAll(".list")) {
    list.hidden = !list.querySelector("tr:not([hidden])");
    list.open = Boolean(text) || list.opensAtFirst;
  }
  const matches = document.querySelectorAll(".job:not([hidden]), .sound tr:not([hidden])").length;
  const hidden = document.querySelectorAll(".failure[hidden]").length;
  matchCount.textContent = text && `${matches} of ${counted(results.jobs.length, "job")}` +
    (hidden ? `, ${counted(hidden, "failure")} hidden` : "");
}

// The card that keys act on: the focused one while it is well in view, else the one that most fills the screen.
function currentCard(cards) {
  const inView = (card) => {
    const { top, bottom } = card.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  };
  const visible = cards.filter((card) => inView(card) > 0);
  const isWellInView = (card) => inView(card) > Math.min(card.offsetHeight, innerHeight) / 3;
  return visible.find((card) => card.contains(document.activeElement) && isWellInView(card)) ??
    visible.sort((a, b) => inView(b) - inView(a))[0];
}

function onKey(event) {
  if (event.metaKey || event.isComposing) return;
  // Many keyboards need AltGr or Option for the brackets.
  if (event.ctrlKey && !event.altKey || event.altKey && !"[]".includes(event.key)) return;
  const cards = [...document.querySelectorAll(".job:not([hidden])")];
  const card = currentCard(cards), viewer = card?.viewer;
  const actions = event.target === filter ? {
    Escape: () => { setFilter(""); filter.blur(); },
    Enter: () => { filter.blur(); stepThrough(cards, 1, "start"); },
  } : {
    j: () => stepThrough(cards, 1, "start"), k: () => stepThrough(cards, -1, "start"),
    "[": () => viewer?.stepFrame(-1), "]": () => viewer?.stepFrame(1),
    n: () => viewer?.stepArea(1), p: () => viewer?.stepArea(-1),
    ...Object.fromEntries(Object.keys(MODES).map((mode, i) => [i + 1, () => viewer?.setMode(mode)])),
    z: () => viewer?.toggleFullSize(), o: () => viewer?.toggleOutlines(), a: () => viewer?.cycleChannels(),
    c: () => card?.querySelector(".copy")?.click(), "/": () => filter.focus(), t: toggleTheme,
    Escape: () => viewer?.pin ? viewer.setPin(null) : filter.value && setFilter(""),
  };
  if (!actions[event.key]) return;
  event.preventDefault();
  actions[event.key]();
}

function build() {
  const withStatus = (status) => results.jobs.filter((job) => job.status === status);
  const faulty = [...withStatus("failed"), ...withStatus("drift")];
  const sound = results.jobs.filter((job) => !["failed", "drift"].includes(job.status));
  const totals = `${results.passed} passed, ${results.failed} failed`;
  const driver = results.jobs.find((job) => job.driver)?.driver;
  document.title = `glbake: ${totals}${results.partial ? " (partial)" : ""}`;
  const parts = [
    make("header", { className: "top" }, make("h1", {}, `glbake test: ${totals}`), matchCount, filter,
      make("button", { onclick: toggleTheme }, "Light / dark")),
    results.partial && make("p", { className: "notice partial" }, make("strong", {}, "Not the whole suite: "), results.partial),
    results.command && make("div", { className: "run" }, makeCommand(results.command)),
    driver && make("p", { className: "faint" }, driver),
    faulty.length && makeKeyHelp(KEY_HELP),
    ...faulty.map(makeCard),
    makeList("orphans", results.pruned ? "Goldens removed, which had no job" : "Goldens with no job",
      results.orphans.map((path) => makeRow(path, path)), true),
    makeList("strays", "Pictures with no job and no record", results.strays.map((path) => makeRow(path, path)), true),
    makeList("sound", `${sound.length} passed`, sound.map((job) => makeRow(job.name, makeBadge(job), job.name,
      `${job.seconds} s`, job.warnings.map((warning) => warning.message).join("\n"))), !faulty.length),
  ];
  for (const part of parts.filter(Boolean)) document.querySelector("main").append(part);
  document.addEventListener("keydown", onKey);
}

build();
