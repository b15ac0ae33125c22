// # Atlases, resources and reloading
// See [Atlases](../atlases.md) and [Loading and reloading](../loading.md).

interface AtlasOptions {
  /** The atlas's file, or with `data` its image. */
  src?: string;
  /** What an atlas's JSON would hold. */
  data?: object;
  /** False ignores the frames' pivots. */
  pivots?: boolean;
}

interface FrameInfo {
  name: string;
  /** Its page. */
  src: string;
  /** Where its pixels lie in the page, and their upright size. */
  x: number;
  y: number;
  w: number;
  h: number;
  rotated: boolean;
  /** Of those pixels within the untrimmed frame. */
  offset: [number, number];
  /** Of the untrimmed frame. */
  size: [number, number];
  /** In ms; 100 if the file gives none. */
  duration: number;
  /** As a fraction of `size`. */
  pivot: [number, number] | null;
  /** In pixels from the top left of the untrimmed frame. */
  sockets: Record<string, { x: number; y: number; angle: number | null }>;
}

/** In pixels of the untrimmed frame */
interface SliceInfo {
  x: number;
  y: number;
  w: number;
  h: number;
  /** Its pivot, or else its centre. */
  pivotX: number;
  pivotY: number;
  /** The same from its own corner. */
  pivotLx: number;
  pivotLy: number;
  /** Of a nine-slice. */
  border: { left: number; top: number; right: number; bottom: number } | null;
}

/** A loaded atlas */
interface AtlasSheet {
  readonly name: string;
  readonly src: string;
  /** The id for `.sprite()` and clips, or -1. It stays the same through reloads. */
  frame(nameOrIndex: string | number): number;
  frames(): string[];
  info(nameOrIndex: string | number): FrameInfo | null;
  tags(): string[];
  /** The names of a tag's frames in the order that they play, with its direction and repeats. */
  tag(name: string): string[];
  /** The same as ids. */
  tagSprites(name: string): number[];
  /** The same as times in ms. */
  tagDurations(name: string): number[];
  /** The time of its first frame. */
  tagInterval(name: string): number;
  /** A tag as a description for `$.anim.clip`, to add events and tracks to. */
  clip(tag: string): { duration: number; loop: Looping; tracks: any[] };
  /** Of its first page. */
  size(): [number, number];
  slices(): string[];
  /** At a frame, or else at its first key. */
  slice(name: string, frame?: string | number): SliceInfo | null;
}

/** `$.atlas` */
interface Atlases {
  /** A name that is loaded gives its sheet again. A file that does not load is logged, and gives null. */
  load(name: string, source?: string | AtlasOptions): AtlasSheet | null;
  get(name: string): AtlasSheet | null;
  names(): string[];
  /** Its pages are freed once no node shows one of its frames. */
  unload(name: string): boolean;
  /** Reads an atlas's JSON without its images, and throws on a fault. */
  parse(data: object | string): {
    frames: { name: string; x: number; y: number; w: number; h: number; duration: number | null }[];
    tags: Record<string, string[]>;
  };
}

/** The wrapper */
interface Wrapper {
  /** Where a socket of the frame now shown is in the world, or null. */
  socket(name: string): Point | null;
}

/** Attributes */
interface Attributes {
  /** The node follows its parent, and sits on this socket of each frame that the parent shows. */
  socket?: string | null;
}

interface ResourceSpec {
  /** `texture`, `sprite`, `sheet`, `atlas`, `map`, `sound`, `json`, `text` or `data`; else by the extension. */
  kind?: string;
  path?: string;
  /** The same as `path`. */
  src?: string;
  /** In a request's list; the path by default. */
  name?: string;
  /** Of `data`. */
  value?: unknown;
  build?(): unknown;
  /** Of an LDtk `map`. */
  level?: string | number;
  /** A `sprite`'s `x`, `y`, `w` and `h`; a `sheet`'s `cols`, `rows`, `cw` and `ch`. */
  [field: string]: unknown;
}

/** A name that was defined, a path, or a definition. */
type ResourceName = string | ResourceSpec;

type LoadStage = 'queued' | 'loading' | 'decoded' | 'uploading' | 'ready' | 'failed' | 'cancelled';

interface LoadProgress {
  /** Of the files that are decoded, and of the pixels that are on the GPU. */
  bytes_done: number;
  bytes_total: number;
  /** Whether `bytes_total` may still grow. */
  estimated: boolean;
  files_done: number;
  files_total: number;
  stage: LoadStage;
}

interface EngineFault {
  code: ErrorCode;
  message: string;
  file?: string;
  line?: number;
  column?: number;
}

/** A request. Awaiting it gives the values by name */
interface ResourceRequest {
  state(): LoadStage;
  progress(): LoadProgress;
  /** Null until it is loaded. */
  value(name: string): any;
  error(): EngineFault | null;
  /** `failed` gets the error, which is then not logged; the others get the request. */
  on(event: 'ready' | 'failed' | 'cancelled', handler: (result: any) => unknown): this;
  cancel(): boolean;
  /** Gives up its reference to each resource. Failing and cancelling do that too. */
  release(): void;
  then: Flow['then'];
}

/** `$.resource` */
interface Resources {
  /** Loads nothing yet. */
  define(name: string, spec: string | ResourceSpec): this;
  /** Loads it at once if need be, and adds a reference. A failure is logged, and gives null. */
  load(name: string, spec?: string | ResourceSpec): any;
  /** The same without a reference. */
  get(name: string, fallback?: unknown): any;
  /** Gives the references left. At 0 it is unloaded, an image once no node shows it. */
  free(name: string): number;
  /** Loads at once, and adds no references. By default, all that are defined. */
  preload(names?: string | string[]): { loaded: number; failed: number; total: number };
  /** Loads in the background, and holds a reference to each. Closing its scope cancels it. */
  request(list: ResourceName[], options?: FlowOptions): ResourceRequest;
  /** Reads its file again. If that fails, the old value stays. */
  reload(name: string): any;
  info(
    name: string,
  ): { name: string; kind: string; path: string; refs: number; loaded: boolean; error: string | null } | null;
  error(name: string): string | null;
  has(name: string): boolean;
  names(): string[];
  /** Of all decoded images. */
  imageBytes(): number;
}

/** `$.scene` */
interface Scenes {
  /** The request for the `resources` of the switch that is under way. */
  request(): ResourceRequest | null;
}

interface ReloadEvent {
  path: string;
  error: EngineFault | null;
}

/** `$.reload` */
interface Reloading {
  /** Whether changed files reload by themselves. */
  enabled(): boolean;
  enabled(on: boolean): this;
  /** Reloads what has changed, now, and gives those paths. */
  check(): string[];
  /** Reloads a file whether it has changed or not, and gives whether it was accepted. */
  file(path: string): boolean;
  /** Every file that the game has read. */
  files(): string[];
  /** Why files were refused, until they are mended. */
  errors(): ReloadEvent[];
  /** Calls `load` now, and again instead of a restart when a file that it read has changed. */
  watch<T>(path: string, load: (path: string) => T): T;
  on(event: 'reloaded' | 'failed', handler: (event: ReloadEvent) => unknown, options?: Scoped): this;
  off(event: 'reloaded' | 'failed', handler?: (event: ReloadEvent) => unknown): this;
}

/** `$.script` */
interface Scripts {
  /** Restarts the game after this frame, and gives true, unless a script does not parse. */
  reload(): boolean;
  /** How often the game has restarted. */
  count(): number;
  /** `save` gives plain data just before a restart. The first call after one gives that data. */
  keep<T>(name: string, save: () => T): T | undefined;
  /** Whether a restart goes back to the current scene. It does by default. */
  resumeScene(on: boolean): this;
}

/** `$` */
interface Dollar {
  atlas: Atlases;
  resource: Resources;
  reload: Reloading;
  script: Scripts;
}
