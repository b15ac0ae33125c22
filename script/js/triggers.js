// `$.triggers`

import { failure, internal } from './internal.js';

$.triggers = {
  zone({ onEnter, onStay, onLeave, enabled, once, cooldown, hysteresis, layers, stay, clock, ...attributes } = {}) {
    const zone = $('<trigger>', attributes);
    try {
      $.triggers.set(zone, { enabled, once, cooldown, hysteresis, layers, stay: stay ?? Boolean(onStay), clock });
      for (const [name, handler] of Object.entries({ enter: onEnter, stay: onStay, leave: onLeave })) {
        if (handler && typeof handler !== 'function') {
          throw failure('E_BAD_ARGUMENT', `zone: expected a function for ${name}, not ${internal.inspect(handler)}`);
        }
        if (handler) zone.on(name, ({ data }) => handler(data.other, data.self), { scope: attributes.scope });
      }
    } catch (error) {
      zone.remove();
      throw error;
    }
    return zone;
  },
  set(zones, rules) {
    internal.setZoneRules(zones, rules);
    return this;
  },
  armed: internal.isZoneArmed,
  rearm(zones) {
    internal.rearmZones(zones);
    return this;
  },
  list: internal.zones,
  clear() {
    $.world.remove(internal.zones());
    return this;
  },
  inside: (zone, node) => internal.visitors(zone).toArray().includes($(node).get(0)),
  count: (zone) => internal.visitors(zone).length,
};
