import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { formatDollars } from '../../src/core/text/units.ts';
import { DONE, ends, loopBox, planOf } from '../support/loop.ts';
import { jsonLines } from '../support/sandbox.ts';
import { MARKUP, shopBox } from '../support/shop-run.ts';
import { addRealAgent, CHOSEN_AGENTS } from './support/agents.ts';
import { scriptedModel, writing } from './support/model.ts';

test('the page keeps markup as text, loads nothing, and is accessible in light and dark, wide and narrow', async () => {
  const box = shopBox({ extra: MARKUP });
  await box.run(['polaris-plan', 'note', MARKUP]);
  expect((await box.loop('--jobs', '2')).code).toBe(0);
  await box.run(['polaris-status', '--html', '../report.html']);
  const url = pathToFileURL(join(box.base, 'report.html')).href;

  const browser = await chromium.launch({
    executablePath: process.env.POLARIS_TEST_BROWSER ?? which.sync('chromium'),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND'],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true });
  const [requests, complaints] = [[], []];
  page.on('request', (request) => requests.push(request.url()));
  page.on('console', (message) => complaints.push(message.text()));
  await page.goto(url);

  const region = (name) => page.getByRole('region', { name, exact: true });
  for (const name of ['Plan', 'Timeline', 'Findings', 'Notes'])
    expect(await region(name).innerText()).toContain(MARKUP);
  const turn = page.locator('.turn').first();
  expect(await turn.innerText()).not.toContain('Running the tests now.');
  await turn.locator('summary').first().press('Enter');
  expect(await turn.innerText()).toContain(`first. ${MARKUP}`);
  expect(await page.locator('img, script').count()).toBe(0);
  expect(await page.title()).toBe('project: finished · Polaris');
  expect({ requests, complaints }).toEqual({ requests: [url], complaints: [] });

  const columns = page.getByRole('img', { name: /^The tokens of/ }).locator('rect');
  const heights = await columns.evaluateAll((all) => all.map((each) => each.getBBox().height));
  expect(heights).toHaveLength(await page.locator('.turn').count());
  expect(Math.min(...heights)).toBeGreaterThan(0);
  expect(Math.max(...heights)).toBeGreaterThan(50);

  for (const diff of await page.locator('.change > summary').all()) await diff.click();
  expect(await page.locator('.diff .added').first().innerText()).toMatch(/^1\s+\+fine/);

  await page.evaluate(axe.source);
  const backgrounds = new Set();
  for (const colorScheme of ['light', 'dark']) {
    for (const width of [1200, 320]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      const { violations } = await page.evaluate('axe.run()');
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
      backgrounds.add(await page.evaluate('getComputedStyle(document.body).backgroundColor'));
    }
  }
  expect(backgrounds.size).toBe(2);

  // Had the quoting failed, the page's policy would still have stopped the script.
  await expect(page.addScriptTag({ content: 'document.title = "ran"' })).rejects.toThrow('Content Security Policy');
});

test.runIf(CHOSEN_AGENTS.includes('claude'))('the cost that Claude Code reports is the cost on the page', async () => {
  const box = loopBox({ plan: planOf(['a']) });
  const model = await scriptedModel(box, ({ results }) => writing({ 'src/a.txt': 'fine\n' }, results) ?? DONE);
  await addRealAgent(box, 'claude', model);
  const { stdout } = await ends(box.loop('--agent', 'claude', '--policy', 'auto', '--events'));
  const reported = jsonLines(stdout).find(({ event }) => event?.type === 'usage').event.cost_usd;
  expect(reported).toBeGreaterThan(0);
  const { stdout: page } = await box.run(['polaris-status', '--html', '-']);
  // The plus is for the scripted reviewer, which has no price.
  expect(page).toContain(`Cost at API prices</dt><dd>${formatDollars(reported)}+`);
});
