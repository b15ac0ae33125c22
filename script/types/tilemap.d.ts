// # Tile maps
// A map is one node, centred on its position. Id 1 is the tileset's first tile, row by row, and 0 or less is empty.
// Cells are counted from the top left. Edits collide at once.

/** An index or a name. */
type TileLayerName = number | string;

/** `true`, ids, or a function that is asked when a cell is written and by `.rebuild()`. */
type SolidTiles = boolean | number | ArrayLike<number> | ((x: number, y: number, id: number) => unknown);

/** An entry of `tiles` */
interface TileOptions {
  /** `'full'` by default. A box is `[x0, y0, x1, y1]` in px from the cell's centre. */
  shape?: 'full' | 'none' | number[] | number[][];
  /** Overrides the layer's rule. */
  solid?: boolean;
  /** Collides from above only. This and `sensor` imply `solid`, except in an entry of `layers` that has none. */
  oneWay?: boolean;
  sensor?: boolean;
  /** The filter is that of the map's node unless these are given. */
  layerBits?: number;
  mask?: number;
  group?: number;
  /** False casts no shadow. */
  occluder?: boolean;
  /** For the game, through `tileDef`. */
  tags?: string[];
  /**
   * The picture at tile (`tx`, `ty`) of one of `sources`, `w`×`h` px large. It stands in the middle of the cell's floor;
   * `fit` gives it the cell's size.
   */
  visual?: { source?: string | number; tx?: number; ty?: number; w?: number; h?: number; fit?: 'cell'; scale?: number };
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
  /** Rows of ids or of characters, one string of lines, or a flat list with `mapW` or `mapH`. Typed arrays are fastest. */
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
}

/** `<tilemap>`. Setting one of these with `.attr` builds the map again from its data; `solid` alone keeps edits. */
interface TilemapOptions extends TileLayerOptions {
  /** In place of `data`. `depth` orders a layer within the map. */
  layers?: (TileLayerOptions & { name?: string; depth?: number; visible?: boolean })[];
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
  tags: string[];
}

/** What `cellQuery` gives */
interface TileCell extends TileKind, Point {}

/** An object of a Tiled map, in the file's pixels. `x` and `y` are its top-left corner, for tile objects too. */
interface MapObject extends Rect {
  id: number;
  name: string;
  /** A tile object inherits its tile's class and properties. */
  class: string;
  layer: string;
  shape: 'rect' | 'ellipse' | 'capsule' | 'point' | 'polygon' | 'polyline' | 'text' | 'tile';
  /** The centre, after rotation: where to put a node of this size. */
  cx: number;
  cy: number;
  /** Radians, clockwise. */
  rotation: number;
  visible: boolean;
  /** Of a polygon or polyline, with the object's position and rotation applied. */
  points: Point[];
  /** Colours are `#rrggbb` or `#rrggbbaa`, references are ids, classes are objects, and files are paths as written. */
  properties: Record<string, any>;
  text?: string;
  /** The id of a tile object's tile. */
  tile?: number | null;
  flipX?: boolean;
  flipY?: boolean;
}

/** `$.tilemap` */
interface Tilemaps {
  /** The same as `$('<tilemap>', options)`. */
  create(options?: TilemapOptions & Attributes): Wrapper;
  fromASCII(rows: string | string[], legend?: Record<string, number>, options?: TilemapOptions & Attributes): Wrapper;
  /**
   * Reads a `.tmx` or `*.tilemap.json` file, with its pixel (0, 0) at the world's origin. `solid` replaces the file's
   * rule for which tiles collide. Other options are attributes of the node.
   */
  load(path: string, options?: { solid?: SolidTiles } & Attributes): Wrapper;
  /** The cell at a point of the world. */
  pixelToTile(map: Nodes, x: number, y: number): { tx: number; ty: number };
  pixelToTile(map: Nodes, point: Target): { tx: number; ty: number };
  /** A cell's centre in the world. */
  tileToPixel(map: Nodes, tx: number, ty: number): Point;
  /** The map's box in the world. `origin` is its first cell; `tile` and `offset` are before `scale`. */
  geometry(map: Nodes): Rect & {
    tile: Size;
    scale: Point;
    origin: number[];
    cols: number;
    rows: number;
    layers: { name: string; offset: Point }[];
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
  /** 0 outside the map. */
  tileAt(x: number, y: number, layer?: TileLayerName): number;
  /** Outside the map it warns and does nothing. */
  setTile(x: number, y: number, id: number, layer?: TileLayerName): this;
  fill(id: number, layer?: TileLayerName): this;
  /** All layers by default. */
  clearTiles(layer?: TileLayerName): this;
  /** The layer that the other methods use when they are given none: 0 at first. */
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
   * False switches collision off. True switches it on again, and makes every tile solid if the map has no rule. Ids or a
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
  /** A Tiled map's objects: all, or those with this name, class or layer. Each call gives fresh copies. */
  objects(name?: string): MapObject[];
  /** A Tiled map's own custom properties. */
  properties(): Record<string, any>;
}

/** `$` */
interface Dollar {
  tilemap: Tilemaps;
}
