// Uses a report's page in Chromium as a reader would, and prints as JSON what each step found.
// Usage: node reader.mjs PAGE STEPS, where STEPS is a JSON list such as [["click", "#play"], ["red"]].
import { pathToFileURL } from "node:url";
import { launchChromium } from "./chromium.mjs";

function countRed() {
  const { width, height } = document.getElementById("canvas");
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(document.getElementById("canvas"), 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  const halves = [0, 0];
  for (let at = 0; at < data.length; at += 4) {
    // The marks run from (204, 0, 10) to (255, 41, 36). Lit cloth is never as pure.
    const isRed =
      data[at] > 200 && data[at + 2] < 40 && Math.abs(data[at + 1] - 0.8 * (data[at] - 204)) < 2;
    halves[Number((at / 4) % width >= width / 2)] += Number(isRed);
  }
  return halves;
}

function readPose() {
  const [take] = window.haftPlayer.takes;
  const vertices = ({ positions, count }) => [...positions.subarray(0, 3 * count)];
  return {
    time: take.time,
    body: vertices(take.body),
    items: take.shown.map(({ attachment, figure }) => ({
      socket: attachment.socket,
      placement: take.adjusted.get(attachment)?.elements ?? attachment.placement,
      vertices: vertices(figure),
    })),
  };
}

function distanceToSurfaces(point) {
  const [take] = window.haftPlayer.takes;
  const shells = [take.body, ...take.shown.map(({ figure }) => figure)].flatMap(
    (figure) => figure.shells,
  );
  return Math.min(
    ...shells.map((tree) => tree.nearest(new window.THREE.Vector3(...point)).distance),
  );
}

const browser = await launchChromium("--use-angle=swiftshader", "--enable-unsafe-swiftshader");
try {
  const address = pathToFileURL(process.argv[2]).href;
  const page = await browser.newPage({
    offline: true,
    viewport: { width: 900, height: 480 },
    reducedMotion: "reduce",
    permissions: ["clipboard-read", "clipboard-write"],
  });
  page.setDefaultTimeout(120000);
  const errors = [];
  page.on(
    "request",
    (request) =>
      /^(data|blob):/.test(request.url()) ||
      request.url() === address ||
      errors.push(request.url()),
  );
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  const settle = () => page.waitForSelector("#viewer[aria-busy=false]");
  const act =
    (action) =>
    async (...values) =>
      void (await action(...values), await settle());
  const steps = {
    go: act((hash) =>
      page.evaluate(
        (wanted) =>
          new Promise((done) => {
            history.replaceState(null, "", "#");
            addEventListener("hashchange", done, { once: true });
            location.hash = wanted;
          }),
        hash,
      ),
    ),
    click: act((selector) => page.locator(selector).first().click()),
    fill: act((selector, value) => page.locator(selector).fill(String(value))),
    select: act((selector, label) => page.locator(selector).selectOption({ label })),
    key: act((key) => page.keyboard.press(key)),
    reload: act(() => page.reload()),
    red: () => page.evaluate(countRed),
    pose: () => page.evaluate(readPose),
    distance: (point) => page.evaluate(distanceToSurfaces, point),
    camera: () => page.evaluate(() => window.haftPlayer.orbit.camera.position.toArray()),
    texts: (selector) => page.locator(`${selector}:visible`).allTextContents(),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    address: async (part) => {
      await page.waitForFunction((wanted) => location.hash.includes(wanted), part, { polling: 50 });
      return new URL(page.url()).hash;
    },
    // Plays until the time has moved on, and pauses.
    play: act(async () => {
      const start = await page.evaluate(() => window.haftPlayer.time);
      await page.keyboard.press("Space");
      await page.waitForFunction((time) => window.haftPlayer.time > time + 0.1, start);
      await page.keyboard.press("Space");
    }),
    // Whether the policy lets another script run.
    inject: async () => {
      const ran = await page.evaluate(() => {
        document.body.append(
          Object.assign(document.createElement("script"), { text: "window.ran = true" }),
        );
        return window.ran === true;
      });
      await page.evaluate(() => new Promise((done) => setTimeout(done, 50)));
      errors.splice(
        0,
        errors.length,
        ...errors.filter((error) => !error.includes("Content Security Policy")),
      );
      return ran;
    },
  };
  await page.goto(address);
  await settle();
  const found = [];
  for (const [name, ...values] of JSON.parse(process.argv[3])) {
    const result = await steps[name](...values);
    found.push(...(result === undefined ? [] : [result]));
  }
  console.log(JSON.stringify({ found, errors }));
} finally {
  await browser.close();
}
