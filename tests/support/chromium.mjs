import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const kNoBrowser = 77;

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
}

// Starts Chromium, found on the PATH or named by HAFT_CHROMIUM. Exits 77 where there is none.
export function launchChromium(...args) {
  const executablePath = process.env.HAFT_CHROMIUM ?? findChromium();
  if (!executablePath) {
    process.exit(kNoBrowser);
  }
  return chromium.launch({ executablePath, args: ["--disable-quic", ...args] });
}
