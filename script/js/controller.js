// `.suspendControls`, whose token belongs to a scope.

import { extend, internal } from './internal.js';
import { own } from './scope.js';

extend($.fn, {
  suspendControls(options) {
    const nodes = this;
    const id = internal.suspendControls(nodes, options);
    const resume = () => internal.resumeControls(nodes, id);
    const disown = own(resume, options);
    // One that runs out by itself must not stay on its scope's list for ever.
    if (Number.isFinite(options?.ms)) forgetOnceOver(nodes, id, disown);
    return {
      get active() {
        return internal.isSuspendedBy(nodes, id);
      },
      release() {
        disown();
        resume();
      },
    };
  },
});

/** @type {{ nodes: Wrapper, id: number, disown: () => void }[]} */
let timed = [];
let sweepAtLength = 16;

/** @param {Wrapper} nodes @param {number} id @param {() => void} disown */
function forgetOnceOver(nodes, id, disown) {
  if (timed.push({ nodes, id, disown }) < sweepAtLength) return;
  timed = timed.filter((entry) => internal.isSuspendedBy(entry.nodes, entry.id) || void entry.disown());
  sweepAtLength = 16 + 2 * timed.length;
}
