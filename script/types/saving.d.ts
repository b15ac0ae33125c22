// # Saving
// Values that outlive a run, and the game's own files. [Saving](../saving.md) is the guide.

interface Dollar {
  store: Store;
  fs: FileSystem;
}

/** `$.store`. Values are held in memory as they are, and saved as JSON. Nothing is loaded unless the game asks. */
interface Store {
  set(key: string, value: unknown): this;
  /** The fallback stands for a missing key or `undefined`. */
  get(key: string, fallback?: any): any;
  has(key: string): boolean;
  remove(key: string): this;
  clear(): this;
  keys(): string[];
  /** A shallow copy. */
  all(): Record<string, any>;
  /** Sets each key, and keeps the others. */
  setAll(values: Record<string, unknown>): this;
  /** Reads or sets the file that the calls below use: `save.json` at first. */
  file(): string;
  file(path: string): this;
  /** A failure is logged as an error and gives false, and the old file stays. */
  save(path?: string): boolean;
  /** Replaces every value, or changes nothing and gives false. A damaged file is also logged, as a warning. */
  load(path?: string): boolean;
  /** Saves every so often in real time (30 s), and at the end of the game, if anything has changed. Gives an id. */
  autoSave(ms?: number): number;
  stopAutoSave(): this;
}

/** `$.fs`. Reading tries the data folder and then the game's folder. Only the data folder is ever changed. */
interface FileSystem {
  /** The fallback, null unless given, stands for a missing file, or with a warning for one that cannot be read. */
  readText(path: string, fallback?: any): any;
  readJSON(path: string, fallback?: any): any;
  /** Writes a string as UTF-8, and anything else as JSON. A failure is logged as an error and gives false. */
  write(path: string, data: unknown): boolean;
  writeJSON(path: string, data: unknown): boolean;
  /** Whether there is a file or a folder. */
  exists(path: string): boolean;
  /** The sorted names in a folder, from both places. */
  list(path?: string): string[];
  /** Removes a file or an empty folder, and gives whether it did. */
  remove(path: string): boolean;
  /** The full path of the data folder, ending in `/`. The calls above take paths that start with it. */
  basePath(): string;
}
