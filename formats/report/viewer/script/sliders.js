import { byId, copyText, elementOf, make } from "./dom.js";
import { fitLine, frameLine, roundTo, seatPlacement, turnedFrame } from "./seat.js";

/** @import { Matrix4 } from "three" */
/** @import { Attachment, Pairing, Seat } from "./data.js" */

/**
 * A seat as the sliders have it.
 * @typedef {{ seat: Seat, swivel: number[] }} Draft
 */

const kFitAxes = ["palm", "haft", "knuckles"];
const kFrameAxes = ["x", "y", "z"];

/**
 * @param {string} name
 * @param {string} label
 * @param {number} value
 * @param {{ min: number, max: number, step: number }} range
 * @param {(value: number) => void} set
 */
function sliderRow(name, label, value, { min, max, step }, set) {
  const slider = make("input", { type: "range", ariaLabel: `${name} slider` });
  const field = make("input", {
    type: "number",
    ariaLabel: name,
    step: String(step),
    value: String(value),
  });
  for (const [key, number] of Object.entries({
    step,
    min: roundTo(Math.floor(min / step) * step, 6),
    max,
    value,
  })) {
    slider.setAttribute(key, String(number));
  }
  for (const [input, twin] of [
    [slider, field],
    [field, slider],
  ]) {
    input.addEventListener("input", () => {
      if (
        Number.isFinite(input.valueAsNumber) &&
        (name !== "multiplier" || input.valueAsNumber > 0)
      ) {
        twin.value = input.value;
        set(input.valueAsNumber);
      }
    });
  }
  return make("div", { className: "slider" }, make("span", {}, label), slider, field);
}

/** The panel that moves an item, and gives the recipe lines for where it then is. */
export class Sliders {
  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    this.choice = byId("adjusted-item", HTMLSelectElement);
    /** @type {Map<string, Draft>} By body, socket and item, as in the recipe, so pairings share them. */
    this.drafts = new Map();
    /** @type {Pairing | null} */
    this.pairing = null;
    /** @type {Attachment[]} */
    this.choices = [];
    this.reach = 0.1;
    this.choice.addEventListener("change", () => this.build());
    elementOf("reset").addEventListener("click", () => {
      this.drafts.clear();
      this.build();
      changed();
    });
  }

  /** @param {Attachment} attachment */
  keyOf({ socket, item }) {
    return `${this.pairing?.bodyName}/${socket}/${item}`;
  }

  /** @param {Attachment} attachment */
  draftKeyOf(attachment) {
    return `${this.keyOf(attachment)} ${this.pairing?.hasOwnFit ? this.pairing.name : ""}`;
  }

  /**
   * @param {Pairing} pairing
   * @param {number} size The body's.
   * @param {Attachment | undefined} wanted
   */
  setPairing(pairing, size, wanted) {
    this.pairing = pairing;
    this.reach = roundTo(size / 8, 3);
    this.choices = pairing.attachments.filter(({ seat }) => seat);
    this.choice.replaceChildren(
      ...this.choices.map(({ item, socket }) => make("option", {}, `${item} on ${socket}`)),
    );
    this.choice.selectedIndex = Math.max(
      this.choices.findIndex((one) => wanted && this.keyOf(one) === this.keyOf(wanted)),
      0,
    );
    byId("adjust", HTMLButtonElement).disabled = this.choices.length === 0;
    this.build();
  }

  /**
   * The seat with the item's own fit and its socket's frame, as far as sliders have changed them.
   * @param {Attachment} attachment
   * @param {Seat} seat
   * @returns {Seat}
   */
  seatOf(attachment, seat) {
    const socket = this.drafts.get(`${this.pairing?.bodyName}/${attachment.socket}`);
    return {
      ...seat,
      fit: this.drafts.get(this.draftKeyOf(attachment))?.seat.fit ?? seat.fit,
      frame: socket ? turnedFrame(socket.seat.frame, socket.swivel) : seat.frame,
    };
  }

  /** The placements that differ from the recipe's. */
  placements() {
    /** @type {Map<Attachment, Matrix4>} */
    const placements = new Map();
    for (const base of this.choices) {
      const seat = base.seat && this.seatOf(base, base.seat);
      if (seat && JSON.stringify(seat) !== JSON.stringify(base.seat)) {
        const shapes = this.pairing?.attachments.filter(
          (one) =>
            one === base || (one.shape !== "base" && !base.worn && one.socket === base.socket),
        );
        shapes?.forEach((shape) => placements.set(shape, seatPlacement(seat).matrix));
      }
    }
    return placements;
  }

  /**
   * @param {string} key
   * @param {Seat} seat
   */
  draftOf(key, seat) {
    const draft = this.drafts.get(key) ?? { seat: structuredClone(seat), swivel: [0, 0, 0] };
    this.drafts.set(key, draft);
    return draft;
  }

  build() {
    const attachment = this.choices[this.choice.selectedIndex];
    const seat = attachment?.seat;
    const panel = elementOf("sliders");
    panel.replaceChildren();
    if (!seat) {
      return;
    }
    /** @type {(() => void)[]} */
    const writers = [];
    const moved = () => {
      writers.forEach((write) => write());
      this.changed();
    };
    /** @type {(name: string, unit: string, axes: string[], values: number[], reach: number, step: number) => void} */
    const addVector = (name, unit, axes, values, reach, step) => {
      panel.append(
        make("h4", {}, name, make("small", {}, unit)),
        ...axes.map((axis, at) =>
          sliderRow(
            `${name} ${axis}`,
            axis,
            values[at],
            { min: Math.min(values[at], 0) - reach, max: Math.max(values[at], 0) + reach, step },
            (value) => {
              values[at] = value;
              moved();
            },
          ),
        ),
      );
    };
    /** @type {(where: string, line: (seat: Seat) => string) => void} */
    const addLine = (where, line) => {
      const code = make("code");
      const button = make(
        "button",
        { className: "copy", onclick: () => copyText(code, button) },
        "Copy",
      );
      writers.push(() => {
        const now = this.seatOf(attachment, seat);
        button.disabled = seatPlacement(now).sheared;
        code.textContent = button.disabled
          ? "This bone's scale is uneven, so haft takes only quarter turns."
          : line(now);
      });
      panel.append(
        make(
          "div",
          { className: "recipe" },
          make("span", { className: "soft" }, where),
          button,
          code,
        ),
      );
    };
    const { fit } = this.draftOf(this.draftKeyOf(attachment), seat).seat;
    if (fit) {
      addVector("nudge", "metres", kFitAxes, fit.nudge, this.reach, 0.001);
      addVector("turn", "degrees", kFitAxes, fit.turn, 180, 1);
      const range = {
        min: Math.max(fit.smallest / seat.fists[0], 0.01),
        max: fit.largest / seat.fists[0],
        step: 0.01,
      };
      panel.append(
        make("h4", {}, "multiplier"),
        sliderRow("multiplier", "size", fit.multiplier, range, (value) => {
          fit.multiplier = value;
          moved();
        }),
      );
      const where = this.pairing?.hasOwnFit
        ? 'In the "fit" of its "used" entry'
        : 'Under "fits" › "pairings"';
      addLine(where, (now) => fitLine(this.keyOf(attachment), now.fit ?? fit));
    }
    if (seat.mount || !fit) {
      const socket = this.draftOf(`${this.pairing?.bodyName}/${attachment.socket}`, seat);
      addVector(
        "origin",
        "of the frame, in metres",
        kFrameAxes,
        socket.seat.frame.origin,
        2 * this.reach,
        0.001,
      );
      addVector("swivel", "of the frame, in degrees", kFrameAxes, socket.swivel, 180, 1);
      addLine(`In the socket "${attachment.socket}" of "${this.pairing?.bodyName}"`, (now) =>
        frameLine(now.frame),
      );
    }
    writers.forEach((write) => write());
  }
}
