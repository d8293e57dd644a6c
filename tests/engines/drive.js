// Runs one of the scripts beside this in Chromium: drive.js CHROMIUM FOLDER TASK
// The folder is served on the loopback address. What the script returns is printed as JSON.
const fs = require("fs");
const http = require("http");
const path = require("path");
const { pathToFileURL } = require("url");
const { chromium } = require("playwright-core");

const [executablePath, folder, taskText] = process.argv.slice(2);
const task = JSON.parse(taskText);
const TYPES = { ".png": "image/png", ".css": "text/css", ".json": "application/json" };

function serve(request, response) {
  if (request.url === "/") return response.end("<!doctype html><link rel=icon href=data:,><body>");
  const file = path.join(folder, decodeURIComponent(request.url));
  fs.readFile(file, (error, bytes) => {
    response.writeHead(error ? 404 : 200, { "Content-Type": TYPES[path.extname(file)] ?? "" });
    response.end(bytes);
  });
}

async function main() {
  const server = http.createServer(serve);
  await new Promise(resolve => server.listen(0, "127.0.0.1", resolve));
  const browser = await chromium.launch({
    executablePath, args: [`--use-angle=${task.angle ?? "swiftshader"}`,
      "--enable-unsafe-swiftshader", "--ignore-gpu-blocklist"] });
  try {
    const page = await browser.newPage({ deviceScaleFactor: task.scale ?? 1 });
    const failed = new Promise((_, reject) => page.on("pageerror", reject));
    await page.goto(task.open ? pathToFileURL(path.join(folder, task.open)).href
      : `http://127.0.0.1:${server.address().port}/`);
    const result = await Promise.race([require(`./${task.script}.js`)(page, task), failed]);
    console.log(JSON.stringify(result));
  } finally {
    await browser.close();
    server.close();
  }
}

main();
