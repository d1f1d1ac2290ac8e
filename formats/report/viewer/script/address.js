/**
 * What the address names, as in #pairing=orc/sword&clip=attack&frame=12. The rest pose has no clip.
 * @typedef {Partial<Record<"pairing" | "clip" | "frame" | "part" | "piece", string>>} Address
 */

/** @returns {Address} */
export function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Address} address */
export function writeAddress(address) {
  const named = Object.entries(address).filter(([, value]) => value !== undefined);
  const hash = `#${new URLSearchParams(named).toString().replaceAll("%2F", "/")}`;
  if (hash !== location.hash) {
    history.replaceState(null, "", hash);
  }
}
