import { expect, onTestFinished, test, vi } from 'vitest';
import { routeStage } from '../../../src/core/routing/stage.ts';
import { openContext } from '../../../src/core/context.ts';
import { sandbox } from '../../support/sandbox.ts';

const agents = { gone: { command: 'no-such-program' }, first: { command: 'true' }, second: { command: 'true' } };

async function contextWith(config, files) {
  const box = sandbox({ config, files });
  vi.stubEnv('POLARIS_CONFIG', box.configFile).stubEnv('PATH', box.env.PATH);
  onTestFinished(() => vi.unstubAllEnvs());
  return openContext(box.dir);
}

test("a stage takes the project's route, else the user's, else the default", async () => {
  const routes = { default: 'second', plan: 'first', review: 'first/big' };
  const context = await contextWith({ agents, routes }, { '.polaris/config.yaml': 'routes: { plan: second }' });
  expect(['plan', 'review', 'hyde'].map((stage) => routeStage(context, stage).route)).toEqual([
    { name: 'second' },
    { name: 'first', model: 'big' },
    { name: 'second' },
  ]);
});

test('without a route it takes the first installed agent, and an author only as a last resort', async () => {
  const context = await contextWith({ agents });
  const reviewer = (...avoid) => routeStage(context, 'review', { avoid }).route.name;
  expect([reviewer(), reviewer('first'), reviewer('first', 'second')]).toEqual(['first', 'second', 'first']);
});

test('a route to an agent that is missing is an error', async () => {
  const context = await contextWith({ agents, routes: { review: 'gone' } });
  expect(() => routeStage(context, 'review')).toThrow('routes.review names gone, which is not installed');
});
