import { byId, elementOf, make, press } from "./dom.js";
import { roundTo } from "./seat.js";
import { isDuring } from "./take.js";

/** @import { Clip, Finding, Range } from "./data.js" */
/** @import { Take } from "./take.js" */

/**
 * The time that a frame stands for. A contact that lies between two frames takes the nearer one's
 * place, or stepping would pass over it.
 * @param {Take} take
 * @param {number} frame
 * @param {Finding | null} chosen
 */
export function timeOfFrame(take, frame, chosen) {
  const { span, rate, findings } = take.clip;
  const time = Math.min(Math.max(frame / rate, span[0]), span[1]);
  for (const finding of chosen ? [chosen, ...findings] : findings) {
    if (take.lastsAt(finding, time)) {
      return time;
    }
    if (finding.frame === frame) {
      return finding.time;
    }
    for (const [from, to] of finding.ranges) {
      if (Math.ceil(from * rate) > to * rate && Math.round(((from + to) / 2) * rate) === frame) {
        return (from + to) / 2;
      }
    }
  }
  return time;
}

/** The scrubber, and under it a lane for each of the clip's findings. */
export class Timeline {
  /**
   * @param {(frame: number) => void} scrubbed
   * @param {(finding: Finding) => void} picked
   */
  constructor(scrubbed, picked) {
    this.picked = picked;
    this.sheet = elementOf("sheet");
    this.scrubber = byId("scrubber", HTMLInputElement);
    this.field = byId("frame", HTMLInputElement);
    /** @type {Map<Finding, HTMLElement>} */
    this.lanes = new Map();
    /** @type {Clip | null} */
    this.clip = null;
    this.scrubber.addEventListener("input", () =>
      scrubbed(Math.round(this.scrubber.valueAsNumber)),
    );
    this.field.addEventListener("change", () => scrubbed(this.field.valueAsNumber || 0));
  }

  /** @param {number} time */
  fractionAt(time) {
    const [from, to] = this.clip?.span ?? [0, 0];
    return to > from ? Math.min(Math.max((time - from) / (to - from), 0), 1) : 0;
  }

  /**
   * @param {Range} range
   * @param {string} className
   */
  bar([from, to], className) {
    const bar = make("i", { className });
    const isInstant = this.clip?.span[0] === this.clip?.span[1];
    bar.style.left = `${100 * this.fractionAt(from)}%`;
    bar.style.width = `${isInstant ? 100 : 100 * (this.fractionAt(to) - this.fractionAt(from))}%`;
    return bar;
  }

  /** @param {Finding} finding */
  barsOf({ ranges, accepted, severity, time }) {
    return (ranges.length > 0 ? ranges : [[time, time]]).map(([from, to]) =>
      this.bar([from, to], accepted ? "accepted" : severity),
    );
  }

  /** @param {Clip} clip */
  setClip(clip) {
    this.clip = clip;
    const { span, rate, used, undecided, findings } = clip;
    const [first, last] = span.map((time) => Math.round(time * rate));
    for (const input of [this.scrubber, this.field]) {
      Object.assign(input, { min: first, max: last, disabled: first === last });
    }
    const unused = [span[0], ...used.flat(), span[1]].flatMap((from, at, ends) =>
      at % 2 === 0 && ends[at + 1] > from
        ? [Object.assign(this.bar([from, ends[at + 1]], "unused"), { title: "not checked" })]
        : [],
    );
    elementOf("track").replaceChildren(
      ...unused,
      ...undecided.map((range) => this.bar(range, "undecided")),
      ...[...findings].reverse().flatMap((finding) => this.barsOf(finding)),
    );
    const every =
      [1, 2, 5, 10, 20, 50, 100, 200, 500].find((step) => (last - first) / step <= 10) ??
      1000 * Math.ceil((last - first) / 1e4);
    const numbers = [];
    for (
      let frame = Math.ceil(first / every) * every;
      frame <= last && first < last;
      frame += every
    ) {
      numbers.push(make("span", {}, String(frame)));
      numbers[numbers.length - 1].style.left = `${100 * this.fractionAt(frame / rate)}%`;
    }
    elementOf("ruler").replaceChildren(...numbers);
    this.lanes = new Map(findings.map((finding) => [finding, this.lane(finding)]));
    const verdict =
      undecided.length > 0
        ? "haft could not prove the hatched stretch clear."
        : "No findings in this clip.";
    elementOf("lanes").replaceChildren(
      ...(findings.length > 0 ? this.lanes.values() : [make("p", { className: "soft" }, verdict)]),
    );
  }

  /** @param {Finding} finding */
  lane(finding) {
    const word = finding.accepted ? "accepted" : finding.severity;
    const worst = make("b");
    worst.style.left = `${100 * this.fractionAt(finding.time)}%`;
    return make(
      "button",
      {
        className: "lane",
        title: `${finding.text} (${word}), at frame ${finding.frame}`,
        onclick: () => this.picked(finding),
      },
      make("span", { className: `dot ${word}` }, finding.text),
      make("span", { className: "timeline" }, ...this.barsOf(finding), worst),
    );
  }

  /**
   * @param {Take} take
   * @param {Finding | null} chosen
   */
  show({ time, clip: { rate, used } }, chosen) {
    this.sheet.style.setProperty("--now", String(this.fractionAt(time)));
    this.scrubber.valueAsNumber = Math.round(time * rate);
    this.field.valueAsNumber = Math.round(time * rate);
    const isBetween = Math.abs(time * rate - Math.round(time * rate)) > 0.05;
    elementOf("seconds").textContent = `${time.toFixed(2)} s`;
    elementOf("seconds").title =
      `${isBetween ? `frame ${roundTo(time * rate, 1)}, ` : ""}at ${roundTo(rate, 2)} frames a second`;
    elementOf("unused").hidden = isDuring(used, time, 1e-6);
    this.lanes.forEach((lane, finding) => press(lane, finding === chosen));
  }
}
