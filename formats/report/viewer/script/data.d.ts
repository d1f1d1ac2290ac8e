// The assets that formats/report/viewer/ writes into the page. Lengths are metres, times are
// seconds, and -1 stands for no index.

export type Range = [from: number, to: number];

export interface Channel {
  node: number;
  /** Translation, rotation, scale, or 3 plus the index of a morph target. */
  property: number;
  interpolation: "step" | "linear" | "cubic";
  times: Float64Array;
  /** Four numbers a key, or for a cubic twelve: in-tangent, value and out-tangent. */
  values: Float32Array;
}

export interface ColorMap {
  image: number;
  /** Repeat, clamp or mirror, along u and v. */
  wrap: number[];
  nearest: boolean;
}

export interface Material {
  color: number[];
  metallic: number;
  roughness: number;
  emissive: number[];
  /** What has less alpha than this is not drawn. */
  cutoff: number;
  blended: boolean;
  maps: { color?: ColorMap; surface?: ColorMap; emissive?: ColorMap };
}

export interface Primitive {
  node: number;
  skin: number;
  positions: Float32Array;
  /** From -127 to 127. Each of these three may be empty. */
  normals: Int32Array;
  /** Linear RGBA, from 0 to 255. */
  colors: Int32Array;
  uvs: Float32Array;
  joints: Int32Array;
  weights: Float32Array;
  morphs: Float32Array[];
  triangles: Int32Array;
  material: Material;
}

/** As the check sees it. Its vertices count through the primitives, and on into caps' centres. */
export interface Shell {
  solid: boolean;
  cloth: boolean;
  faces: Int32Array;
  /** Each face's index in `Model.names`. */
  labels: Int32Array;
}

export interface Model {
  /** `rest` is a translation, a quaternion and a scale. */
  nodes: { parent: number; rest: number[]; weights: number[] }[];
  skins: { joints: number[]; inverses: Float32Array }[];
  primitives: Primitive[];
  shells: Shell[];
  caps: number;
  /** A body's pieces, or an item's parts. */
  names: string[];
}

export interface Fit {
  nudge: number[];
  turn: number[];
  multiplier: number;
  smallest: number;
  largest: number;
}

export interface Frame {
  x: number[];
  y: number[];
  origin: number[];
}

/** What an attachment's placement is made of. */
export interface Seat {
  /** Undoes the bone's scale at rest. */
  unscale: number[];
  frame: Frame;
  mount: boolean;
  /** Of a held item. */
  fit?: Fit;
  /** The holder's width over the item's, and then the item's and the holder's middles. */
  fists: number[];
  /** The placement of a worn piece in its socket. */
  worn?: number[];
}

export interface Grip {
  from: number[];
  to: number[];
  radius: number;
  hand: number;
}

export interface Attachment {
  socket: string;
  item: string;
  shape: "base" | "drawn" | "swing";
  worn: boolean;
  /** A garment, whose model has the body's nodes. */
  skinned: boolean;
  model: number;
  /** The keys of a drawn bow or a swing, and their length. */
  motion?: { keys: number; duration: number };
  bone: number;
  hand: number;
  placement: number[];
  seat?: Seat;
  limit: number;
  handLimit: number;
}

/** A limit between some parts and a bone or another item. It is null where there is none. */
export interface Touch {
  bone: number;
  item: string;
  parts: boolean[];
  limit: number | null;
}

/** An attachment in one clip. */
export interface Presence {
  during: Range[];
  /** Whether this shape is shown where no finding calls for another. */
  usual: boolean;
  grips: Grip[];
  touches: Touch[];
}

export interface Finding {
  /** Its index among its pairing's, by which the markup names it. */
  id: number;
  kind: "depth" | "through" | "gap" | "ground" | "shows";
  text: string;
  severity: string;
  accepted: boolean;
  attachment: number;
  /** The attachment that it is against, or -1 for the body. */
  other: number;
  part: string;
  piece: string;
  time: number;
  frame: number;
  depth: number;
  draw: number | null;
  point: number[];
  /** The other end of a gap, and the hand that carries it, if it is in a hand. */
  far: number[];
  hand: number;
  ranges: Range[];
  /** The body's triangles that show through at `time`, as three vertices each. */
  skin?: Int32Array;
  /** A direction in which nothing hides that skin. */
  seenFrom?: number[];
}

export interface Clip {
  /** Null at rest. */
  name: string | null;
  span: Range;
  rate: number;
  keys: number;
  /** The keys before mending. */
  before: number;
  used: Range[];
  undecided: Range[];
  /** By attachment. */
  presences: Presence[];
  findings: Finding[];
}

export interface Pairing {
  name: string;
  bodyName: string;
  /** Its "used" entry has a "fit", which outranks "fits". */
  hasOwnFit: boolean;
  body: number;
  attachments: Attachment[];
  clips: Clip[];
}

export interface Index {
  /** How far to either side of its ranges a finding holds. */
  slack: number;
  pairings: { name: string; asset: number; mended: boolean }[];
}
