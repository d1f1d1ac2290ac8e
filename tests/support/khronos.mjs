// Prints the Khronos validator's errors for one glTF or GLB file, and exits 1 if there are any.
import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import validator from "gltf-validator";

const kError = 0;
const path = process.argv[2];
const bytesOf = async (file) => new Uint8Array(await readFile(file));

try {
  const { issues } = await validator.validateBytes(await bytesOf(path), {
    maxIssues: 0,
    externalResourceFunction: (uri) => bytesOf(resolve(dirname(path), decodeURIComponent(uri))),
  });
  const errors = issues.messages.filter(({ severity }) => severity === kError);
  for (const { code, pointer, offset, message } of errors.slice(0, 20)) {
    console.log(`${code} at ${pointer ?? `byte ${offset}`}: ${message}`);
  }
  process.exitCode = issues.numErrors > 0 ? 1 : 0;
} catch (error) {
  console.log(String(error));
  process.exitCode = 1;
}
