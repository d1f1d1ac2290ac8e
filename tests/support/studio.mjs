// Draws a GLB's items with three.js's stock loader in Chromium, lit by a room, and prints as JSON
// the mean colour of each shot.
// Usage: node studio.mjs FILE.glb OUT.png [--columns N] [--size WxH] SHOT...
// A shot is ITEM[,side=+z][,up=+y][,turn=20][,zoom=1][,at=X/Y/Z][,state=NAME]. `side` is where the
// camera stands, `turn` how many degrees it then moves round, and `at` what it looks at, in shares
// of the item's bounds. The item `*` is the whole file.
import { readFile, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { launchChromium } from "./chromium.mjs";

// Every request is answered from files, so nothing listens at this name.
const kOrigin = "http://studio.invalid";
const kPage = `<script type="importmap">{"imports": {"three": "/three/build/three.module.js",
  "three/addons/": "/three/examples/jsm/"}}</script>`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { columns: { type: "string", default: "3" }, size: { type: "string", default: "480x360" } },
});
const [model, picture, ...shotTexts] = positionals;
const shots = shotTexts.map((text) => {
  const [item, ...settings] = text.split(",");
  return { item, ...Object.fromEntries(settings.map((setting) => setting.split("="))) };
});

async function answer(route) {
  const path = new URL(route.request().url()).pathname;
  if (path === "/") {
    return route.fulfill({ contentType: "text/html", body: kPage });
  }
  if (path === "/model.glb") {
    return route.fulfill({ body: await readFile(model) });
  }
  const file = new URL(path.startsWith("/three/") ? `../node_modules${path}` : `.${path}`, import.meta.url);
  return route.fulfill({ contentType: "text/javascript", body: await readFile(file) });
}

const browser = await launchChromium("--use-angle=swiftshader", "--enable-unsafe-swiftshader");
try {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.route(`${kOrigin}/**`, answer);
  await page.goto(`${kOrigin}/`);
  const [width, height] = values.size.split("x").map(Number);
  const { png, means } = await page.evaluate(
    async (sheet) => (await import("/studio_page.mjs")).drawSheet(sheet),
    { shots, width, height, columns: Math.min(Number(values.columns), shots.length) },
  );
  await writeFile(picture, Buffer.from(png, "base64"));
  console.log(JSON.stringify({ means, errors }));
} finally {
  await browser.close();
}
