// # Body zones and weapons
// Two optional modules, apart from [hits](../combat.md). Their times are in seconds, and pass only when the game calls `tick`.

type BodyZone = 'head' | 'chest' | 'arms' | 'stomach' | 'legs';

/** Armour */
interface Armor {
  /** From 1, which blocks 15%, to 6, which blocks 70%. */
  class: number;
  /** It drops by what is blocked, and the share blocked drops with it. */
  durability?: number;
  maxDurability?: number;
}

/** Options of `attach` */
interface CombatOptions {
  onDeath?: (node: Wrapper, zone: BodyZone) => unknown;
}

/** What a hit on a zone gives */
interface ZoneHit {
  zone: BodyZone;
  damage: number;
  blocked: number;
  /** What the zone has left. */
  hp: number;
  blacked: boolean;
  bleeding: boolean;
  dead: boolean;
}

/** Health by zone */
interface ZoneHealth {
  /** The head or the chest has reached 0. */
  readonly dead: boolean;
  /** Of one zone or of all. They start as head 35, chest 85, arms 60, stomach 70 and legs 65. */
  get(slot?: BodyZone): number;
  /** Unless `raw`, it deals (damage + 30 head, 10 chest, else 6) × 1.35. An unknown slot is the chest. */
  hit(damage: number, slot?: string, options?: { raw?: boolean; armor?: Armor }): ZoneHit;
  /** Without a slot, each zone gains the amount. The dead stay dead. */
  heal(amount: number, slot?: BodyZone): this;
  /** A hit of 25 or more on the arms, stomach or legs bleeds 1 hp a second: from the zone, then from the chest. */
  bleeding(): BodyZone[];
  stopBleeding(slot?: BodyZone): this;
  /** The zones at 0. */
  blacked(): BodyZone[];
  blacked(slot: BodyZone): boolean;
  save(): { zones: Record<BodyZone, number>; bleeding: BodyZone[] };
  load(saved: { zones: Record<BodyZone, number>; bleeding?: BodyZone[] }): this;
}

/** `$.combat` */
interface Combat {
  /** Gives the first node fresh zones. Its death also kills the node. */
  attach(target: Nodes, options?: CombatOptions): ZoneHealth;
  health(target: Nodes): ZoneHealth | null;
  /** It attaches if need be. The signals `combat:zone`, `combat:bleed`, `combat:blacked` and `combat:died` get `{ node, zone }`. */
  hit(target: Nodes, damage: number, slot?: string, options?: { raw?: boolean; armor?: Armor }): ZoneHit;
  /** Lets everybody bleed. */
  tick(seconds: number): this;
}

type FireMode = 'single' | 'auto' | 'burst';

/** The numbers of a weapon */
interface WeaponStats {
  /** 0 by default, as are the others that name none. */
  damage: number;
  /** Shots a minute: 600 by default. */
  rpm: number;
  /** What the magazine holds. */
  ammo: number;
  /** For a whole magazine: 2 s by default. */
  reload: number;
  /** In degrees. */
  spread: number;
  recoil: number;
  /** 900 px/s by default. */
  velocity: number;
  /** The distance from which damage falls, to 40% at twice that. 0 is never. */
  falloff: number;
  penetration: number;
  /** 1 by default. */
  pellets: number;
  /** Shots for one pull in that mode: 3 by default. */
  burst: number;
}

/** Options of `define` */
interface WeaponOptions extends Partial<WeaponStats> {
  id: string;
  /** `['single']` by default. */
  modes?: FireMode[];
  /** `'magazine'` by default. `'shells'` load one by one, until a shot interrupts; `'none'` needs no ammunition. */
  style?: 'magazine' | 'shells' | 'break' | 'none';
  /** The slots that take mods: any by default. */
  slots?: string[];
}

type Weapon = WeaponOptions & WeaponStats & Required<Pick<WeaponOptions, 'modes' | 'style'>>;

/** A mod's numbers multiply the weapon's, but `pellets` and `penetration` add. */
interface WeaponMod extends Partial<WeaponStats> {
  id: string;
  slot: string;
}

/** What `fire` gives */
interface Shot extends Pick<WeaponStats, 'damage' | 'recoil' | 'pellets' | 'velocity' | 'penetration'> {
  fired: boolean;
  /** `'single'` means that the trigger must be let go first. */
  reason: 'cooldown' | 'reloading' | 'empty' | 'single' | null;
  /** What is left. */
  ammo: number;
  /** spread × (1 + 2 × heat) + recoil × heat. */
  spread: number;
}

/** A gun */
interface Gun {
  readonly id: string;
  /** With its mods. */
  readonly stats: WeaponStats;
  /** Their ids, by slot. */
  readonly mods: Record<string, string>;
  ammo: number;
  mode: FireMode;
  /** A shot adds 0.12, up to 1, and a second takes 0.6. */
  heat: number;
  /** `held` says that the trigger was down already. It spawns nothing. */
  fire(options?: { held?: boolean }): Shot;
  /** False if it is full or reloading. */
  reload(): boolean;
  tick(seconds: number): this;
  /** Replaces the slot's mod. False if the weapon has no such slot. */
  attach(modId: string): boolean;
  detach(slotOrModId: string): boolean;
  cycleMode(): FireMode;
  magazine(): { ammo: number; capacity: number; reloading: boolean };
  damageAt(distance: number): number;
}

/** `$.weapons` */
interface Weapons {
  define(weapon: WeaponOptions): this;
  defineMod(mod: WeaponMod): this;
  /** Defines all of `{ weapons: […], mods: […] }` or none, and gives how many. */
  loadFile(path: string): number;
  get(id: string): Weapon | null;
  list(): string[];
  /** Loaded. */
  create(id: string): Gun;
  /** Makes a gun for the first node. */
  give(target: Nodes, id: string): Gun;
  of(target: Nodes): Gun | null;
}

/** `$` */
interface Dollar {
  combat: Combat;
  weapons: Weapons;
}
