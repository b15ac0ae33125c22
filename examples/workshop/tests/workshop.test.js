const { case: test, check, equal, near, ticks, until, key } = $.test;

test('the robot walks with its lantern in its hand, and raises it', async () => {
  await until(() => $.scene.current() === 'workshop');
  const [robot, lantern] = [$('#robot'), $('#lantern')];
  key('a', 'down');
  await ticks(30);
  key('a', 'up');
  check(robot.pos().x < -50 && lantern.pos().x < robot.pos().x);
  near(lantern.pos(), robot.socket('hand'));
  key('space');
  await until(() => robot.frame() === 11);
  equal(lantern.pos().y, robot.pos().y - 31);
});
