// The card of a job that failed or drifted.

function makeBadge(job) {
  return make("span", { className: `badge ${job.status}` },
    job.status === "drift" && job.passed ? "drift, allowed" : job.status);
}

// Browsers give the clipboard to file: and https: pages, but not to plain http: ones.
function makeCommand(command) {
  const SHOWN_MS = 2000;
  const text = make("pre", {}, command);
  let timer;
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(text);
      button.textContent = "Copy it by hand";
    }
    clearTimeout(timer);
    timer = setTimeout(() => { button.textContent = "Copy"; }, SHOWN_MS);
  };
  const button = make("button", { className: "copy", ariaLive: "polite", onclick: copy }, "Copy");
  return make("div", { className: "command" }, text, button);
}

// The source line under a compiler's message scrolls, as wrapping would move it off its caret.
function makeMessage({ message, line }) {
  const end = line ? message.indexOf("\n") + 1 : 0;
  if (!end) return make("pre", {}, message);
  return make("pre", {}, message.slice(0, end), make("span", { className: "excerpt" }, message.slice(end)));
}

function makeFinding(job, finding, viewer) {
  const text = makeMessage(finding);
  const index = finding.at ? job.frames.findIndex((frame) => frame.frame === finding.frame) : -1;
  if (index < 0) return text;
  const onclick = () => {
    viewer.show(index);
    viewer.goTo(finding.at);
    viewer.element.scrollIntoView({ block: "nearest" });
  };
  return make("div", { className: "probe" }, text, make("button", { onclick }, "Show"));
}

const nearScreen = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) target.viewer.setNearScreen(isIntersecting);
}, { rootMargin: "600px" });

function makeCard(job) {
  const viewer = job.frames.length ? new Viewer(job) : null;
  const list = (findings) => findings.map((finding) => makeFinding(job, finding, viewer));
  const facts = Object.entries({
    Problem: list(job.problems), Cause: list(job.causes), Warning: list(job.warnings),
    "Passes with": job.passes_with ? [make("pre", {}, job.passes_with)] : [],
    Accept: job.accept ? [makeCommand(job.accept)] : [],
  }).filter(([, parts]) => parts.length);
  const card = make("section", { className: job.passed ? "card job" : "card job failure", tabIndex: -1, viewer, jobName: job.name },
    make("header", {}, makeBadge(job), make("h2", {}, job.name), make("span", { className: "faint" }, job.file)),
    make("dl", {}, ...facts.flatMap(([name, parts]) => [make("dt", {}, name), make("dd", {}, ...parts)])),
    viewer?.element);
  if (viewer) nearScreen.observe(card);
  return card;
}
