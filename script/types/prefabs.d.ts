// # Prefabs and rooms
// See [Prefabs](../prefabs.md) and [Rooms](../rooms.md).

/** One node. Any other key is an attribute. */
interface PrefabData {
  /** `'rect'` by default. */
  tag?: string;
  /** The prefab that it starts from: a name, or a file. `prefab` means the same. */
  extend?: string;
  prefab?: string;
  /** Its name among its siblings. By default that is its id, or else its index. */
  part?: string;
  /** It gets a suffix if it is taken. */
  id?: string | number | null;
  /** Its stable id, which `.attr('nid')` reads. */
  nid?: string | null;
  /** These two add to what is inherited. */
  class?: string | null;
  tags?: string[];
  /** For `.data()`. Each instance gets a copy. */
  data?: Record<string, unknown>;
  /** A child keeps its offset from its parent, wherever that is put. */
  x?: number;
  y?: number;
  /** It follows its parent, and its pose is relative to that. */
  follows?: boolean;
  /** More attributes. */
  attrs?: Record<string, unknown>;
  /** More fields, applied last. `pos` and `size` are `[x, y]` and `[w, h]`. */
  overrides?: PrefabData;
  /** A list adds children, as `add` does. An object changes those at paths such as `'arm/hand'`. */
  children?: PrefabData[] | Record<string, PrefabData>;
  add?: PrefabData[];
  /** Runs when the node and its children stand, after those that it inherits. What it starts ends with the node. */
  setup?(node: Wrapper, options: InstanceOptions): unknown;
  [attribute: string]: any;
}

/** A name, the path of a `.json` file, or data. */
type PrefabSpec = string | PrefabData | PrefabData[];

interface InstanceOptions {
  /** Of the first root. All else moves with it. */
  x?: number;
  y?: number;
  parent?: Nodes | World;
  /** These three apply to the first root. */
  id?: string;
  class?: string;
  overrides?: PrefabData;
  /** The root's stable id. A child's is its parent's, a slash, and its `part`. */
  nid?: string;
  /** 1 by default. */
  count?: number;
  /** The object of a map that it stands for. */
  object?: MapObject;
  [forTheGame: string]: any;
}

/** `$.prefab` */
interface Prefabs {
  /** A function is asked for each instance. `prefabs/NAME.json` needs no registering. */
  register(name: string, prefab: PrefabSpec | ((options: InstanceOptions) => PrefabData | PrefabData[])): Prefabs;
  has(name: string): boolean;
  /** Those that were registered. */
  list(): string[];
  /** With inheritance worked out. */
  get(name: string): PrefabData | PrefabData[] | null;
  remove(name: string): boolean;
  clear(): Prefabs;
  /** Gives the roots. If any node cannot be made, none is. */
  instantiate(prefab: PrefabSpec, options?: InstanceOptions): Wrapper;
  /** The same as `.toData()`. */
  save(nodes: Nodes): any;
  /** Makes nodes where they were, with their stable ids. */
  load(data: PrefabData | PrefabData[], parent?: Nodes | World): Wrapper;
  clone(nodes: Nodes): Wrapper;
  /** Into `$.store` as `prefab:NAME`, which is then saved. Gives whether that worked. */
  saveTo(name: string, nodes: Nodes): boolean;
  /** From `$.store`, its file, or `prefabs/NAME.json`. */
  loadFrom(name: string, options?: InstanceOptions): Wrapper;
  /** The same for every node, as `scene:NAME` or `scenes/NAME.json`. */
  saveScene(name: string): boolean;
  /** `clear` removes the nodes that were there, once the new ones stand. */
  loadScene(name: string, options?: { clear?: boolean }): Wrapper;
  toJSON(data: unknown): string;
  fromJSON(text: string): any;
}

/** On nodes */
interface Wrapper {
  /** A node with its descendants as plain data; a list for several. */
  toData(): any;
  /** Copies under the same parents. */
  clone(): Wrapper;
  prefabClone(): Wrapper;
  /** Registers the nodes as a prefab. */
  savePrefab(name: string): this;
  /** The name of the prefab that the node came from. */
  prefab(): string | null;
}

/** A named point of a room, with any other fields */
interface Marker extends Point {
  [field: string]: any;
}

/** With `w` and `h` it is a zone from its top-left corner, which the traveller takes by entering */
interface RoomExit extends Partial<Rect> {
  to: string;
  /** Where the traveller arrives. */
  marker?: string | null;
  [field: string]: any;
}

/** A room */
interface RoomData {
  /** A map's file, or the options of `<tilemap>`, with the top-left corner at the origin. */
  tilemap?: string | (TilemapOptions & Attributes);
  /** Of an LDtk file. */
  level?: string | number;
  /** By default the map's. */
  bounds?: Rect;
  /** `remember` is false for one that always comes back as new, or a list of attributes to keep. */
  instances?: (PrefabData & { remember?: boolean | string[] })[];
  markers?: Record<string, Marker>;
  exits?: Record<string, RoomExit>;
  /** Instances are made only in the squares of this `size`, 512 px by default, within `reach`, twice that by default. */
  chunks?: { size?: number; reach?: number };
  /** Keeps the camera in the bounds. */
  camera?: boolean | Partial<CameraZoneOptions>;
  /** For the game. */
  properties?: Record<string, any>;
  /** These run in the room's scope. */
  enter?(rooms: Rooms): unknown;
  leave?(rooms: Rooms): unknown;
}

interface EnterOptions {
  /** The traveller is put there. */
  marker?: string;
  /** The node that takes exits, and that chunks are made around. By default it is the last room's. */
  traveller?: Nodes;
}

interface EnterResult {
  ok: boolean;
  id: string | null;
  generation: number;
  error?: unknown;
}

/** How a room differs from its description */
interface RoomChanges {
  removed: string[];
  nodes: Record<string, PrefabData>;
  tiles: any[];
}

/** Plain data, for `$.store` */
interface RoomsState {
  version: 1;
  current: string | null;
  rooms: Record<string, RoomChanges>;
}

interface RoomProblem {
  room: string;
  exit: string | null;
  problem: 'no-room' | 'no-marker' | 'unreachable';
}

/** `$.room` */
interface Rooms {
  /** From data, a `*.room.json` file, or a map's file. */
  define(id: string, room: RoomData | string): Rooms;
  has(id: string): boolean;
  get(id: string): RoomData | null;
  list(): string[];
  remove(id: string): boolean;
  /** Builds the room, and then ends the current one. If the build fails, that is logged and nothing has changed. */
  enter(id: string, options?: EnterOptions): EnterResult;
  /** Goes through an exit of the current room, and gives whether it did. */
  take(exit: string): boolean;
  leave(): boolean;
  current(): string | null;
  /** Grows with each entry. */
  generation(): number;
  /** It owns the room's nodes. */
  readonly scope: Scope | null;
  map(): Wrapper;
  bounds(): Rect | null;
  /** A live node of the room, by its stable id without the room's. */
  node(nid: string): Wrapper;
  /** `ok` is false if the room has none of that name. */
  marker(name: string): Marker & { ok: boolean };
  exit(name: string): RoomExit & { ok: boolean };
  stats(): Record<'rooms' | 'generation' | 'markers' | 'exits' | 'instances' | 'live', number> & {
    current: string | null;
    closed: boolean;
  };
  /** Follows every exit from a room, and makes no node. `oneWay` lists the rooms with no way back. */
  check(start?: string): { ok: boolean; problems: RoomProblem[]; oneWay: string[] };
  /** The current room, and what has changed in each. */
  state(): RoomsState;
  /** Takes that up again, and enters its room. */
  restore(state: RoomsState, options?: EnterOptions): EnterResult;
  /** Drops the changes of a room that has been left, or of all. */
  forget(id?: string): Rooms;
}

/** `$` */
interface Dollar {
  prefab: Prefabs;
  room: Rooms;
}
