/**
 * What the address names, as in #pairing=orc/sword&clip=attack&frame=12. The rest pose has no clip.
 * @typedef {Partial<Record<"pairing" | "clip" | "frame" | "part" | "piece", string>>} Address
 */

/** @returns {Address} */
export function readAddress() {
  // Pairings' names hold "+", which a query string would read as a space.
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")));
}

/** @param {Address} address */
export function writeAddress(address) {
  const named = Object.entries(address).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(named).toString();
  const hash = `#${query.replaceAll("%2F", "/").replaceAll("+", "%20")}`;
  if (hash !== location.hash) {
    history.replaceState(null, "", hash);
  }
}
