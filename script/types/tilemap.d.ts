// # Tile maps
// A map is one node, centred on its position. Id 1 is the tileset's first tile, row by row, and 0 or less is empty.
// Cells are counted from the top left. Edits collide at once. The guides are [Tile maps](../tilemaps.md) and
// [Tiled and LDtk](../map-files.md).

/** An index or a name. */
type TileLayerName = number | string;

/** `true`, ids, or a function that is asked when a cell is written and by `.rebuild()`. */
type SolidTiles = boolean | number | ArrayLike<number> | ((x: number, y: number, id: number) => unknown);

/** In px from the cell's centre. A box is `[x0, y0, x1, y1]`, and a polygon `[x, y, …]`, convex or not. */
type TileOutline = 'full' | 'none' | number[] | number[][] | { polygon: number[] };

/** An entry of `tiles` */
interface TileOptions {
  /** What it collides as: `'full'` by default. */
  shape?: TileOutline;
  /** Overrides the layer's rule. */
  solid?: boolean;
  /** Collides from above only. This and `sensor` imply `solid`, except in an entry of `layers` that has none. */
  oneWay?: boolean;
  sensor?: boolean;
  /** The filter is that of the map's node unless these are given. */
  layerBits?: number;
  mask?: number;
  group?: number;
  /** False casts no shadow. A shape casts that one, whether the tile is solid or not. */
  occluder?: boolean | TileOutline;
  /** For the game, through `tileDef` and `.tilesUnder()`. */
  tags?: string[];
  properties?: Record<string, unknown>;
  /**
   * The picture at tile (`tx`, `ty`) of one of `sources`, `w`×`h` px large. It stands in the middle of the cell's
   * floor;
   * `fit` gives it the cell's size.
   */
  visual?: { source?: string | number; tx?: number; ty?: number; w?: number; h?: number; fit?: 'cell'; scale?: number };
}

/** How a terrain chooses pictures */
interface TerrainOptions {
  /** `bit16` by default: `base` + the mask of N=1, E=2, S=4, W=8. `blob47` gives `base + blob47Index(mask)`. */
  mode?: 'bit16' | 'blob47';
  /** The ids that count as neighbours: all by default. A function is asked once for each id. */
  solid?: SolidTiles;
  /** Whether the cells outside the map count. */
  border?: boolean;
  /** 1 by default. */
  base?: number;
  /** Ids that replace those of the layout: by the mask, or for `blob47` by `blob47Key(mask)`. */
  transitions?: Record<number, number>;
}

/** `.autotile()` */
interface AutotileOptions extends Omit<TerrainOptions, 'mode'> {
  /** `terrain` applies every one of the map's `terrains`, unless `terrain` names one. */
  mode?: 'bit16' | 'blob47' | 'terrain';
  /** A terrain paints only its own ids, and leaves the other terrains of the layer in place. */
  terrain?: string | (TerrainOptions & { name?: string });
  layerIndex?: TileLayerName;
}

/** `.tileset()`. A tile's frames are the ones below it in the tileset. */
interface TileAnimation {
  frames: number;
  fps?: number;
  /** 200 ms of game time by default. */
  interval?: number;
  /** By default, every tile that has enough rows below it. */
  ids?: number[];
  /** Each cell starts at a frame of its own. */
  random?: boolean;
  layerIndex?: TileLayerName;
}

/** How one layer of a map looks */
interface TileLayerLook {
  /** Orders it within the map. */
  depth?: number;
  visible?: boolean;
  opacity?: number;
  tint?: Color;
  /** By default, that of the map's node. */
  blend?: 'alpha' | 'add' | 'multiply' | 'none' | null;
  /** 1 moves with the world, and 0 stays on the screen. Colliders do not follow it. */
  parallax?: number | Target;
  /** In px. Colliders follow it. */
  offset?: Target;
  ysort?: boolean;
}

/** What a map and each of its `layers` take. A layer inherits all but `data` and `solid`. */
interface TileLayerOptions {
  /** The tileset's picture. Without one, tiles are boxes of the node's colour. */
  src?: string;
  /** A cell's side: 32 px by default, and the same in every layer. */
  tile?: number;
  /** Of the tileset; by default the picture's size ÷ `tile`. */
  cols?: number;
  rows?: number;
  /**
   * Rows of ids or of characters, one string of lines, or a flat list with `mapW` or `mapH`. Typed arrays are fastest.
   */
  data?: string | ArrayLike<number> | (string | ArrayLike<number>)[];
  mapW?: number;
  mapH?: number;
  /** Ids of characters. A digit is its own id, and any other character is empty. */
  legend?: Record<string, number>;
  /** False by default. */
  solid?: SolidTiles;
  tiles?: Record<number, TileOptions>;
  /** More pictures for `visual`. */
  sources?: Record<string, string | { src: string; tile?: number }> | (string | { src: string; tile?: number })[];
  /** The id of the cells that `pad` adds. The map's applies to its first layer. */
  padTile?: number;
  ysort?: boolean;
  /** As the methods of these names. The map's apply to its first layer. */
  autotile?: AutotileOptions | boolean;
  tileset?: TileAnimation;
}

/**
 * `<tilemap>`. Setting one of these with `.attr` builds the map again from its data; `solid` and `ysort` keep edits.
 */
interface TilemapOptions extends TileLayerOptions {
  /** In place of `data`. */
  layers?: (TileLayerOptions & TileLayerLook & { name?: string })[];
  /** By name, for `.autotile()`. */
  terrains?: Record<string, TerrainOptions>;
  /** The cell at which the data starts: `[0, 0]` by default. */
  origin?: number[];
  /** Cells to add around the data: a number, or `[left, top, right, bottom]`. */
  pad?: number | number[];
}

/** A tile's collision shape, in px from the centre of its cell */
interface TileShape {
  id: number;
  full: boolean;
  /** `[x0, y0, x1, y1]` around each polygon. */
  rects: number[][];
  /** Convex, as `[x, y, …]`. */
  polygons: number[][];
}

/** What `tileDef` gives */
interface TileKind extends TileShape {
  solid: boolean;
  oneWay: boolean;
  sensor: boolean;
  occluder: boolean;
  layerBits: number | null;
  mask: number | null;
  group: number | null;
  /** In Tiled, its class and the words of its property `tags`. In LDtk, its enum tags, or its name and group. */
  tags: string[];
  properties: Record<string, any>;
}

/** What `cellQuery` gives */
interface TileCell extends TileKind, Point {}

/**
 * An object of Tiled's or an entity of LDtk's, in the map's pixels. `x` and `y` are its top-left corner, for tile
 * objects too.
 */
interface MapObject extends Rect {
  /** An entity's is its iid. */
  id: number | string;
  /** An entity's is its field `name`. */
  name: string;
  /** A tile object inherits its tile's class and properties. An entity's class is its identifier. */
  class: string;
  layer: string;
  shape: 'rect' | 'ellipse' | 'capsule' | 'point' | 'polygon' | 'polyline' | 'text' | 'tile';
  /** The centre, after rotation: where to put a node of this size. */
  cx: number;
  cy: number;
  /** Radians, clockwise. */
  rotation: number;
  visible: boolean;
  /** Of a polygon or polyline, with the object's position and rotation applied. On an isometric map, of a box too. */
  points: Point[];
  /**
   * Colours are `#rrggbb` or `#rrggbbaa`, references are ids, classes are objects, and files are paths as written.
   * LDtk's
   * points are `{cx, cy, x, y}`: a cell and its centre.
   */
  properties: Record<string, any>;
  tags: string[];
  text?: string;
  textStyle?: { size: number; color: string; align: string; verticalAlign: string; wrap: boolean };
  /** The id of a tile object's tile. */
  tile?: number;
  flipX: boolean;
  flipY: boolean;
  /** The convex parts of an object that is `solid`. */
  colliders?: Point[][];
}

/** Which part of an LDtk project. Each is a name, an iid or an index. */
interface MapPart {
  /** The first by default. Its corner is the map's pixel (0, 0). */
  level?: string | number;
  /** Without `level`, all of its levels as one map, where the editor has them. `true` is the first world. */
  world?: string | number | true;
}

/** What replaces a file's own rules */
interface MapRules {
  /** In an LDtk project with IntGrid layers, it is for those. */
  solid?: SolidTiles;
  /** As `.defineTiles()`. */
  tiles?: Record<number, TileOptions>;
}

/** How objects become nodes */
interface MapSpawnOptions {
  /** False leaves every object as data: none is drawn, and none becomes a node. */
  spawn?: boolean;
  /** By an object's class, or else its name: a prefab's name, or a function that makes the nodes. */
  prefabs?: Record<string, string | ((object: MapObject) => Nodes)>;
  /** Starts the `nid` of each node. A stamp's is its path and cell. */
  prefix?: string;
}

/** `.stamp()` */
interface StampOptions extends MapPart, MapRules, MapSpawnOptions {
  flipX?: boolean;
  flipY?: boolean;
  /** Empties the cells that the room covers first. Otherwise its empty cells leave what is there. */
  clear?: boolean;
}

/** What `.stamp()` gives. `x` and `y` are its first cell. */
interface StampedRoom extends Point {
  cols: number;
  rows: number;
  /** In the world, as its objects are. */
  rect: Rect;
  objects: MapObject[];
  properties: Record<string, any>;
  /** Those that prefabs made. */
  nodes: Wrapper;
}

/** What `$.tilemap.read` gives. Cells and pixels count from the room's top-left corner. */
interface MapRoom {
  cols: number;
  rows: number;
  tile: Size;
  /** Rows of ids, and rows with 1 for each cell that blocks. */
  layers: { name: string; data: number[][]; solid: number[][] }[];
  objects: MapObject[];
  properties: Record<string, any>;
}

/** A level of an LDtk project, with its box in its world */
interface LevelInfo extends Rect {
  name: string;
  iid: string;
  world: string;
  depth: number;
  background: string | null;
  /** `side` is LDtk's: `n`, `s`, `e`, `w` and so on. */
  neighbours: { name: string | null; side: string }[];
  properties: Record<string, any>;
}

/** What `.mapInfo()` gives: a Tiled map's own data, or an LDtk level's, or a world's `levels` */
interface MapInfo extends Partial<LevelInfo> {
  properties: Record<string, any>;
  class?: string;
  /** The custom properties of a Tiled map's layers, by name. */
  layers?: Record<string, Record<string, any>>;
  levels?: LevelInfo[];
}

/** A cell and its id */
interface TileEdit extends Point {
  id: number;
  layer?: TileLayerName;
}

/** A circle or a box, in place of the map's agent */
interface AgentOptions {
  radius?: number;
  w?: number;
  h?: number;
  halfW?: number;
  halfH?: number;
}

/** `$.tilemap` */
interface Tilemaps {
  /** The same as `$('<tilemap>', options)`. */
  create(options?: TilemapOptions & Attributes): Wrapper;
  fromASCII(rows: string | string[], legend?: Record<string, number>, options?: TilemapOptions & Attributes): Wrapper;
  /**
   * Reads a map of Tiled's or LDtk's, or a `*.tilemap.json` file, with its pixel (0, 0) at the world's origin. Other
   * options are attributes of the node. When a file of it changes, the map is swapped and emits `reload`.
   */
  load(path: string, options?: MapPart & MapRules & MapSpawnOptions & Attributes): Wrapper;
  /** A room as data, with no node. The file is read once, for this and for `.stamp()`. */
  read(room: string | Wrapper, options?: MapPart & MapRules): MapRoom;
  /** The levels of an LDtk project, over all its worlds. */
  levels(path: string): LevelInfo[];
  /** From 0 to 46, for a mask of N=1, NE=2, and so on clockwise to NW=128. */
  blob47Index(mask: number): number;
  /** Its key in `transitions`: N=1, E=2, S=4, W=8, and NE=16, SE=32, SW=64, NW=128 between two sides. */
  blob47Key(mask: number): number;
  /** The cell at a point of the world. */
  pixelToTile(map: Nodes, x: number, y: number): { tx: number; ty: number };
  pixelToTile(map: Nodes, point: Target): { tx: number; ty: number };
  /** A cell's centre in the world. */
  tileToPixel(map: Nodes, tx: number, ty: number): Point;
  /** The map's box in the world. `origin` is its first cell; `tile` and `offset` are before `scale`. */
  geometry(map: Nodes): Rect & {
    grid: 'orthogonal' | 'isometric' | 'staggered' | 'hexagonal';
    /** Where the map's pixel (0, 0) is. */
    zero: Point;
    tile: Size;
    scale: Point;
    origin: number[];
    cols: number;
    rows: number;
    layers: { name: string; offset: Point }[];
    /** The names of its image layers. */
    images: string[];
  };
  tileDef(map: Nodes, id: number, layer?: TileLayerName): TileKind | null;
  /** Null for an empty cell. */
  cellQuery(map: Nodes, x: number, y: number, layer?: TileLayerName): TileCell | null;
  /** Every solid cell, of all layers by default. */
  shapesOf(map: Nodes, layer?: TileLayerName): (TileCell & { layer: number })[];
  /** The solid cells as boxes in the world. Whole cells merge right, then down. */
  rectsOf(map: Nodes, layer?: TileLayerName): Rect[];
  /** The same for the cells that cast shadows. */
  occludersOf(map: Nodes, layer?: TileLayerName): Rect[];
}

/** Methods of a map */
interface Wrapper {
  /** 0 outside the map. After `.autotile()`, it is the picture's id, and `.shapeAt()` has the cell's own. */
  tileAt(x: number, y: number, layer?: TileLayerName): number;
  /** Outside the map it warns and does nothing. */
  setTile(x: number, y: number, id: number, layer?: TileLayerName): this;
  /** Makes all of the edits or, if one is refused, none. */
  setTiles(edits: TileEdit[], layer?: TileLayerName): { ok: boolean; changed: number; error: EngineFault | null };
  /** The cells whose id the game has changed, as `.setTiles()` takes them. */
  changes(): (TileEdit & { layer: number })[];
  /**
   * Copies a file's map, or another map, into this one with its top-left corner at a cell. The map grows to hold it.
   */
  stamp(room: string | Wrapper, x?: number, y?: number, options?: StampOptions): StampedRoom;
  /** Changes what these definitions name, in all layers by default. */
  defineTiles(tiles: Record<number, TileOptions>, layer?: TileLayerName): this;
  /** Chooses each tile's picture by its neighbours, now and after every edit. False ends it. */
  autotile(options?: AutotileOptions | false, layer?: TileLayerName): this;
  /** Animates tiles. False stops them. */
  tileset(options: TileAnimation | false, layer?: TileLayerName): this;
  /** Under `$.world.sort('y')`, rows of tiles take their places among the nodes. All layers by default. */
  ysort(on?: boolean, layer?: TileLayerName): this;
  /** Of a tile layer, or of an image layer by its name. */
  tileLayerOptions(layer: TileLayerName): Required<TileLayerLook>;
  tileLayerOptions(layer: TileLayerName, options: TileLayerLook): this;
  /** What `.fitsAt()` and `.sample()` measure: a point at first. */
  agentSize(): Size;
  agentSize(w: number, h?: number): this;
  agentRadius(): number;
  agentRadius(radius: number): this;
  /** Whether the agent, centred on a point of the world, overlaps no solid tile. Sensors and the outside are free. */
  fitsAt(x: number, y: number, options?: AgentOptions): boolean;
  /** The nearest place where it fits, within 64 px and to 1 px by default. */
  sample(
    x: number,
    y: number,
    options?: AgentOptions & { maxDistance?: number; step?: number },
  ): Point & { found: boolean; distance: number };
  /**
   * The tiles, solid or not, whose shapes overlap a node's box, a rect or a point. `margin` finds those that it
   * touches.
   */
  tilesUnder(
    area: Target | Rect,
    options?: { tag?: string; layer?: TileLayerName; margin?: number },
  ): (Point & Pick<TileKind, 'id' | 'solid' | 'tags' | 'properties'> & { layer: number })[];
  fill(id: number, layer?: TileLayerName): this;
  /** All layers by default. */
  clearTiles(layer?: TileLayerName): this;
  /** The layer that the other methods use when they are given none: at first 0, or the lowest IntGrid. */
  tileLayer(): number;
  tileLayer(layer: TileLayerName): this;
  /** All layers by default. */
  solidAt(x: number, y: number, layer?: TileLayerName): boolean;
  shapeAt(x: number, y: number, layer?: TileLayerName): TileShape;
  /** Rows of ids. */
  tilesData(layer?: TileLayerName): number[][];
  /** All layers by default. */
  tilesList(layer?: TileLayerName): { x: number; y: number; id: number; layer: number }[];
  /**
   * False switches collision off. True switches it on again, and makes every tile solid if the map has no rule. Ids or
   * a
   * function become the rule. All layers by default.
   */
  collisions(solid?: SolidTiles, layer?: TileLayerName): this;
  /** Asks a `solid` function again. Nothing else needs it. */
  rebuild(): this;
  /** These two have no effect: no number of solid cells is too many. */
  collisionMerge(on?: boolean): this;
  collisionLimit(policy?: 'fail' | 'partial'): this;
  /** The counts are those of `rectsOf`. */
  collisionResult(): { ok: boolean; error: null; planned: number; created: number };
  /** The objects of its files: all, or those with this name, class or layer. Each call gives fresh copies. */
  objects(name?: string): MapObject[];
  /** Makes nodes of the objects that have a prefab and no node yet, and gives them. */
  spawn(options?: Pick<MapSpawnOptions, 'prefabs' | 'prefix'>): Wrapper;
  mapInfo(): MapInfo;
  /** A Tiled map's custom properties, or an LDtk level's fields. */
  properties(): Record<string, any>;
}

/** `$` */
interface Dollar {
  tilemap: Tilemaps;
}
