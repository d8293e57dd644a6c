// Works report.html by keyboard, and prints what it saw: use_report.js CHROMIUM PAGE
const { chromium } = require("playwright-core");
const { pathToFileURL } = require("url");

async function use(page, seen) {
  const waitForText = (selector, hasText) => page.locator(selector, { hasText }).waitFor();
  const values = async () => (await page.textContent(".values")).replace(/\s+/g, " ");
  const captions = () => page.locator(".stage figcaption").allTextContents();
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const press = async (...keys) => { for (const key of keys) await page.keyboard.press(key); };

  seen.names = await page.locator("h2").allTextContents();
  seen.problem = await page.textContent("dd");
  seen.injected = await page.locator("img, b").count();
  await press("j", "j");
  seen.first = await values();
  seen.side = await captions();
  await press("]");
  await waitForText(".frame", "frame 1");
  seen.next_frame = await values();
  await page.focus(".stage canvas");
  await press("ArrowDown");
  seen.moved = await values();
  await press("2");
  seen.slider = await captions();
  await press("3");
  await waitForText(".stage figcaption", /^actual$/);
  await waitForText(".stage figcaption", /^expected$/);
  seen.backgrounds = [await background(), await press("t").then(background)];
  await press("/", "c", "l");
  seen.filtered = await page.locator("h2:visible").allTextContents();
}

(async () => {
  const browser = await chromium.launch({ executablePath: process.argv[2] });
  const page = await browser.newPage();
  const seen = { errors: [], requests: 0 };
  page.on("pageerror", (error) => seen.errors.push(error.message));
  page.on("request", () => seen.requests++);
  await page.goto(pathToFileURL(process.argv[3]).href);
  await use(page, seen);
  await browser.close();
  console.log(JSON.stringify(seen));
})();
