// A scene that loads in the background, and whose every file can be edited while it runs.

import { workshop } from './workshop.js';

const RESOURCES = ['art/robot.aseprite', 'art/props.atlas.json', 'tuning.json'];

$.input.loadBindings('keys.input.json');
$.scene.add('workshop', workshop);
$.ready(() => $.scene.loadAsync('workshop', { resources: RESOURCES, transition: 'none' }));

$.render(() => {
  if (!$.scene.request()) return;
  const { w, h } = $.gfx.size();
  $.gfx.draw.rect(w / 4, h / 2, w / 2, 8, '#3a3550');
  $.gfx.draw.rect(w / 4, h / 2, (w / 2) * $.scene.progress(), 8, '#ffbf4d');
});
