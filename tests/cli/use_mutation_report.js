// Prints what mutation.html shows: use_mutation_report.js CHROMIUM PAGE
const { chromium } = require("playwright-core");
const { pathToFileURL } = require("url");

async function read(page) {
  const seen = { errors: [], requests: 0 };
  page.on("pageerror", (error) => seen.errors.push(error.message));
  page.on("request", () => seen.requests++);
  await page.goto(pathToFileURL(process.argv[3]).href);
  const selectors = { title: "h1", files: "h2", lines: ".source td:first-of-type", red: "mark.survived",
    killed: "mark.killed", changes: ".change", injected: "img, b" };
  for (const [name, selector] of Object.entries(selectors))
    seen[name] = await page.locator(selector).allTextContents();
  await page.keyboard.press("j");
  return { ...seen, focused: await page.textContent(":focus th") };
}

chromium.launch({ executablePath: process.argv[2] }).then((browser) =>
  browser.newPage().then(read).then((seen) => console.log(JSON.stringify(seen))).finally(() => browser.close()));
