// Checks a pattern's data when it is defined, so that a mistake is named by its place and not met in mid-fight.

import { placeIn } from './anim-source.js';
import { failure, internal } from './internal.js';

const VERSION = 1;
const MAX_DEPTH = 32;

/** `$name` stands for a parameter. @param {unknown} value @returns {value is string} */
export const isParameter = (value) => typeof value === 'string' && /^\$[^$]/.test(value);

/** @param {unknown} value */
const isRecord = (value) => value !== null && typeof value === 'object' && !Array.isArray(value);

/** @type {Record<string, [string, (value: any) => boolean]>} */
const KINDS = {
  name: ['a name', (value) => typeof value === 'string'],
  amount: ['a number of 0 or more', (value) => value >= 0 && typeof value === 'number'],
  time: [
    'a time or [shortest, longest]',
    (value) => [value].flat().length <= 2 && [value].flat().every(KINDS.amount[1]),
  ],
  count: ["a number or 'forever'", (value) => value === 'forever' || KINDS.amount[1](value)],
  record: ['an object', isRecord],
  steps: ['a list of steps', Array.isArray],
};

/** The fields of each kind of step, whose first names it. @type {Record<string, Record<string, string>>} */
const STEPS = {
  do: { do: 'name' },
  wait: { wait: 'time' },
  pattern: { pattern: 'name' },
  repeat: { repeat: 'count', steps: 'steps', until: 'name' },
  parallel: { parallel: 'steps' },
  race: { race: 'steps' },
  choose: { choose: 'steps' },
  clip: { clip: 'name', marker: 'name' },
  event: { event: 'name' },
  signal: { signal: 'name' },
  emit: { emit: 'name' },
  steps: { steps: 'steps' },
};
const COMMON = { with: 'record', if: 'name', unless: 'name', timeout: 'amount', label: 'name', weight: 'amount' };

/** @param {object} step */
export const kindOf = (step) => Object.keys(STEPS).find((kind) => kind in step);

/**
 * Gives a copy of the data, which the game can no longer change.
 * @param {string} name
 * @param {any} pattern
 * @param {string} [file]
 * @returns {PatternData}
 */
export function checked(name, pattern, file) {
  /** @param {string} place @param {string} problem */
  const fault = (place, problem) =>
    Object.assign(
      failure(file ? 'E_BAD_ASSET' : 'E_BAD_ARGUMENT', `pattern '${name}': ${place} ${problem}`),
      file ? placeIn(file, ['patterns', name, ...place.split('/').slice(1)]) : {},
    );

  /** @param {any} record @param {Record<string, string>} fields @param {string} place @param {number} depth */
  function checkFields(record, fields, place, depth) {
    for (const [key, value] of Object.entries(record)) {
      if (!Object.hasOwn(fields, key))
        throw fault(`${place}/${key}`, `is not one of ${Object.keys(fields).join(', ')}`);
      const [wanted, fits] = KINDS[fields[key]];
      if (isParameter(value) && fields[key] !== 'steps') {
        if (value === '$index' || Object.hasOwn(pattern.params ?? {}, value.slice(1))) continue;
        throw fault(`${place}/${key}`, `uses ${value}, which is not in params`);
      }
      if (!fits(value)) throw fault(`${place}/${key}`, `must be ${wanted}, not ${internal.inspect(value)}`);
      if (fields[key] !== 'steps') continue;
      for (const [index, step] of value.entries()) checkStep(step, `${place}/${key}/${index}`, depth + 1);
    }
  }

  /** @param {any} step @param {string} place @param {number} depth */
  function checkStep(step, place, depth) {
    if (depth > MAX_DEPTH) throw fault(place, `is more than ${MAX_DEPTH} steps deep`);
    const kind = isRecord(step) && kindOf(step);
    if (!kind) throw fault(place, `must be an object with one of ${Object.keys(STEPS).join(', ')}`);
    checkFields(step, { ...STEPS[kind], ...COMMON }, place, depth);
    if (kind === 'repeat' && !step.steps) throw fault(place, 'has no steps to repeat');
  }

  if (!isRecord(pattern) || !pattern.steps) throw fault('its data', 'must be an object with steps');
  if ((pattern.version ?? VERSION) !== VERSION) throw fault('/version', `must be ${VERSION}, not ${pattern.version}`);
  checkFields(pattern, { version: 'amount', params: 'record', steps: 'steps' }, '', 0);
  return JSON.parse(JSON.stringify(pattern));
}
