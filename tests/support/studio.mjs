// Draws a GLB's items with three.js's stock loader in Chromium, lit by a room, and prints as JSON
// the mean colour of each shot.
// Usage: node studio.mjs FILE.glb OUT.png [--columns N] [--size WxH] [--sheet WxH] [--oversample N]
//            [--step N] SHOT...
// A shot is ITEM[,SETTING=VALUE]..., where the item `*` is the whole file. The settings are:
//   side=+z, up=+y   where the camera stands, and which way up
//   turn=20, rise=10 how many degrees it then moves round, and up (by default half of `turn`)
//   roll=0           how many degrees the item is turned anticlockwise in the picture
//   zoom=1, at=X/Y/Z how close it looks, and at what, in shares of the item's bounds
//   clip=NAME, time=0 a pose of the whole file, framed as it is at rest
//   state=NAME       a state of wear
//   box=X/Y/W/H      its place in the picture in pixels, in place of a cell of the grid
//   label=TEXT       a caption at the bottom of its place
//   panel=yes        a rounded panel behind it, for a close view that its place crops
// `--size` is a cell's, and `--sheet` the least size of the whole picture.
// `--oversample 2` shades four times the pixels, which calms fine highlights.
// `--step 3` rounds the items' colours to every third level, which packs smaller.
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { launchChromium } from "./chromium.mjs";

// Every request is answered from files, so nothing listens at this name.
const kOrigin = "http://studio.invalid";
const kCache = new URL("../node_modules/.cache/haft-studio/", import.meta.url);
const kPage = `<script type="importmap">{"imports": {"three": "/three/build/three.module.js",
  "three/addons/": "/three/examples/jsm/"}}</script>`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    columns: { type: "string", default: "3" },
    size: { type: "string", default: "480x360" },
    step: { type: "string", default: "1" },
    sheet: { type: "string", default: "1x1" },
    oversample: { type: "string", default: "1" },
  },
});
const [model, picture, ...shotTexts] = positionals;
const [width, height] = values.size.split("x").map(Number);
const columns = Number(values.columns);
const shots = shotTexts.map((text, index) => {
  const [item, ...settings] = text.split(",");
  const shot = { item, ...Object.fromEntries(settings.map((setting) => setting.split("="))) };
  const cell = [(index % columns) * width, Math.floor(index / columns) * height, width, height];
  return { ...shot, box: shot.box?.split("/").map(Number) ?? cell };
});

// The cache only saves time, so a folder that cannot be written is no error.
async function answerFromCache(route, path) {
  const file = new URL(`.${path}`, kCache);
  if (route.request().method() === "PUT") {
    const draft = new URL(`${file}.${process.pid}`);
    await mkdir(kCache, { recursive: true })
      .then(() => writeFile(draft, route.request().postDataBuffer()))
      .then(() => rename(draft, file))
      .catch(() => {});
    return route.fulfill({ body: "" });
  }
  return route.fulfill({ body: await readFile(file).catch(() => "") });
}

async function answer(route) {
  const path = new URL(route.request().url()).pathname;
  if (path === "/") {
    return route.fulfill({ contentType: "text/html", body: kPage });
  }
  if (path === "/model.glb") {
    return route.fulfill({ body: await readFile(model) });
  }
  if (path.endsWith(".bin")) {
    return answerFromCache(route, path);
  }
  const file = new URL(path.startsWith("/three/") ? `../node_modules${path}` : `.${path}`, import.meta.url);
  return route.fulfill({ contentType: "text/javascript", body: await readFile(file) });
}

const browser = await launchChromium("--use-angle=swiftshader", "--enable-unsafe-swiftshader");
try {
  const page = await browser.newPage({ viewport: { width: 16, height: 16 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.route(`${kOrigin}/**`, answer);
  await page.goto(`${kOrigin}/`);
  const { png, means } = await page.evaluate(
    async (sheet) => (await import("/studio_page.mjs")).drawSheet(sheet),
    {
      shots,
      least: values.sheet.split("x").map(Number),
      oversample: Number(values.oversample),
      step: Number(values.step),
    },
  );
  await writeFile(picture, Buffer.from(png, "base64"));
  console.log(JSON.stringify({ means, errors }));
} finally {
  await browser.close();
}
