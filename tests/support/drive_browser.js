// Works a browser for browser_support.py: drive_browser.js chromium|firefox PROGRAM
// Each line of input is a JSON list, an action and its arguments, and gets one line in answer.
const puppeteer = require("puppeteer-core");
const readline = require("readline");

// Neither browser may look anything up, update itself or send reports.
const OPTIONS = {
  chromium: {
    browser: "chrome",
    args: ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-component-update", "--no-proxy-server",
      ...process.getuid() === 0 ? ["--no-sandbox"] : []],
  },
  firefox: {
    browser: "firefox",
    extraPrefsFirefox: {
      "network.dns.disabled": true, "network.proxy.type": 0, "network.trr.mode": 5,
      "network.captive-portal-service.enabled": false, "network.connectivity-service.enabled": false,
      "app.update.auto": false, "app.normandy.enabled": false, "extensions.update.enabled": false,
      "media.gmp-manager.updateEnabled": false, "toolkit.telemetry.enabled": false,
      "datareporting.healthreport.uploadEnabled": false, "datareporting.policy.dataSubmissionEnabled": false,
    },
  },
};

// Until scrolling has been seen and every picture near the screen is read.
async function settle() {
  do {
    for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
  } while (document.querySelector("[aria-busy=true]"));
}

async function main(name, executablePath) {
  const browser = await puppeteer.launch({ ...OPTIONS[name], executablePath });
  let page, faults;
  const actions = {
    async open(url, viewport) {
      await page?.close();
      page = await browser.newPage();
      faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      // Firefox's own controls load a font from a data: address. A watched preview loads its version.
      page.on("request", (request) => {
        if (request.url() !== url && !/^data:|^file:.*\.version\.js\?/.test(request.url()))
          faults.push(`asked for ${request.url()}`);
      });
      // Firefox has no mobile mode, but takes touches all the same. Puppeteer's own call would also
      // set the screen's orientation, which Firefox 140 cannot do.
      const { width, height } = viewport;
      if (name === "firefox") await page.mainFrame().browsingContext.setViewport({ viewport: { width, height } });
      else await page.setViewport(viewport);
      await page.goto(url);
    },
    async press(...keys) {
      for (const key of keys) await page.keyboard.down(key);
      for (const key of keys.reverse()) await page.keyboard.up(key);
    },
    move: (x, y) => page.mouse.move(x, y),
    click: (x, y) => page.mouse.click(x, y),
    tap: (x, y) => page.touchscreen.tap(x, y),
    evaluate: (expression) => page.evaluate(expression),
    async wait(expression) { await page.waitForFunction(expression, { timeout: 120000 }); },
    screenshot: () => page.screenshot({ encoding: "base64", captureBeyondViewport: false }),
  };
  try {
    for await (const line of readline.createInterface({ input: process.stdin })) {
      const [action, ...parameters] = JSON.parse(line);
      try {
        const value = await actions[action](...parameters);
        await page.evaluate(settle);
        console.log(JSON.stringify({ value, faults }));
      } catch (error) {
        console.log(JSON.stringify({ faults: [...faults ?? [], error.message] }));
      }
    }
  } finally {
    await browser.close();
  }
}

main(...process.argv.slice(2));
