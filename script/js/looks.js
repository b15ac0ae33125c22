// The script side of drawing: custom order.

import { internal } from './internal.js';

/** @param {(a: RawNode, b: RawNode) => number} compare */
internal.sortNodes = (compare) => $('*').toArray().sort(compare);
