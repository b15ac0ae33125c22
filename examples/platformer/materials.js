// How each picture answers to light. The normal maps are in `normals`, under the names of their pictures.

/** The sunset has its own light painted in. */
const BACKDROP = { lit: false };
const PROP = { response: { glow: 0.45 } };
/** Never so dark that the player loses sight of it. */
const READABLE = { emissive: 0.8, response: { diffuse: 0.85, glow: 0 } };

/** @type {[folder: string, names: string, material: MaterialOptions][]} */
const SHAPED = [
  // A faint emission sets what the hero can stand on apart from the wall behind it.
  ['level', 'terrain', { emissive: 'level/terrain-emissive.png', shine: 0.04, response: { diffuse: 1.25, glow: 0.7 } }],
  ['level/props', 'arch banner bush bush2 column drip drip2 pillar sign stump tree tree2', PROP],
  ['level/props', 'urn', { ...PROP, shine: 0.5 }],
  ['art', 'beacon brazier', { ...PROP, shine: 0.3 }],
  ['art', 'bat hero', READABLE],
  ['art', 'beetle', { ...READABLE, shine: 0.35 }],
  ['art', 'mushroom', READABLE],
];

export function defineMaterials() {
  for (const [folder, names, material] of SHAPED) {
    for (const name of names.split(' ')) {
      $.gfx.material(`${folder}/${name}.png`, { normal: `normals/${name}.png`, ...material });
    }
  }
  for (const name of ['caps', 'crystal', 'crystal2', 'crystal3', 'crystal4']) {
    $.gfx.material(`level/props/${name}.png`, { lit: false });
  }
  for (const name of ['sky', 'clouds', 'mountains', 'ruins', 'forest', 'pines']) {
    $.gfx.material(`level/${name}.png`, BACKDROP);
  }
}
