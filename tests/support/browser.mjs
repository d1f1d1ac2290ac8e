// Opens one page in Chromium with scripts blocked, and prints as JSON what a reader would find in it.
import { pathToFileURL } from "node:url";
import { launchChromium } from "./chromium.mjs";

async function readPage() {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const targetOf = (link) => link && document.getElementById(link.hash.slice(1));
  all("details").forEach((details) => (details.open = true));
  const shareOf = (bar) => {
    const own = bar.getBoundingClientRect();
    const whole = bar.parentElement.getBoundingClientRect();
    return [own.left, own.right].map((edge) => (edge - whole.left) / whole.width);
  };
  const clips = all("#grid th[scope=col]").map((head) => head.textContent);
  const readCell = (cell, column) => {
    const target = targetOf(cell.querySelector("a"));
    return [
      clips[column],
      {
        status: cell.className,
        sign: cell.textContent,
        linkedClip: target?.querySelector("bdi").textContent ?? null,
        findings: target ? all(".finding", target).length : 0,
        ranges: target ? all("summary .timeline i", target).map(shareOf) : [],
      },
    ];
  };
  const readRow = (row) => [row.cells[0].title, Object.fromEntries(all("td", row).map(readCell))];
  const widthOf = (image) => image.decode().then(() => image.naturalWidth, () => 0);
  return {
    grid: Object.fromEntries(all("#grid tbody tr").map(readRow)),
    pictureWidths: await Promise.all(all("img").map(widthOf)),
    outsideLinks: all("a:not([href^='#'])").map((link) => link.getAttribute("href")),
    brokenLinks: all("a[href^='#']").filter((link) => !targetOf(link)).length,
    handlers: all("[onerror]").length,
    problems: all(".problem").map((problem) => problem.innerText),
    overflows: document.documentElement.scrollWidth > window.innerWidth,
    text: document.body.textContent,
  };
}

const browser = await launchChromium("--disable-gpu");
try {
  const address = pathToFileURL(process.argv[2]).href;
  const page = await browser.newPage({ offline: true, javaScriptEnabled: false });
  const requests = [];
  const errors = [];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => errors.push(message.text()));
  await page.goto(address);
  const found = await page.evaluate(readPage);
  const backgrounds = {};
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    backgrounds[colorScheme] = await page.evaluate(
      () => getComputedStyle(document.body).backgroundColor,
    );
  }
  await page.setViewportSize({ width: 360, height: 640 });
  found.overflows ||= await page.evaluate(() => document.documentElement.scrollWidth > window.innerWidth);
  const outside = requests.filter((url) => url !== address && !url.startsWith("data:"));
  console.log(JSON.stringify({ ...found, backgrounds, requests: outside, errors }));
} finally {
  await browser.close();
}
