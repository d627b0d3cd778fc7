import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { modelFiles, stampOf } from '../../../../src/core/indexing/embedding/static/files.ts';
import { obtainModel } from '../../../../src/core/indexing/embedding/static/hub.ts';
import { LEXICON_FORMAT } from '../../../../src/core/indexing/embedding/static/lexicon.ts';
import { until } from '../../../support/sandbox.ts';
import { staticModelFiles } from '../../../support/static-model.ts';
import { home, serve } from './setup.ts';

const WORDS = { cart: [3, 0, 0], '##s': [0, 4, 0], cafe: [0, 0, 1], 車: [0, 1, 0] };
const FILES = staticModelFiles(WORDS);
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, data]) => [join(folder, name), data]));
const near = (vector) => vector.map((number) => expect.closeTo(number, 5));

describe('a model in a folder', () => {
  const withModel = (files = FILES) => {
    const box = home({ embeddings: '~/model' });
    box.write(under(join(box.home, 'model'), files));
    return box;
  };

  test.each([
    ['Carts', [0.6, 0.8, 0]],
    ['CAFÉ, unheard-of', [0, 0, 1]],
    ['電車に', [0, 1, 0]],
    ['cartx', [0, 0, 0]],
    ['', [0, 0, 0]],
  ])('embeds %j as the mean of its known tokens', async (text, expected) => {
    const [vector] = await (await withModel().open()).embed([text], 'query');
    expect([...vector]).toEqual(near(expected));
  });

  test('has an id that follows its content, not its place or time', async () => {
    const box = withModel();
    const { id } = await box.open();
    box.write(under(join(box.home, '.config/polaris/copy'), FILES));
    box.configure({ embeddings: './copy' });
    expect((await box.open()).id).toBe(id);

    box.write(under(join(box.home, '.config/polaris/copy'), staticModelFiles({ ...WORDS, tax: [1, 1, 1] })));
    expect((await box.open()).id).not.toBe(id);
  });

  test('has its lexicon made again if that is damaged', async () => {
    const box = withModel();
    const name = `${LEXICON_FORMAT}-${stampOf(modelFiles(join(box.home, 'model')))}.db`;
    box.write({ [join(box.cache, 'lexicons', name)]: 'not a database'.repeat(100) });
    const [vector] = await (await box.open()).embed(['cart'], 'query');
    expect(readdirSync(join(box.cache, 'lexicons'))).toEqual([name]);
    expect([...vector]).toEqual([1, 0, 0]);
  });

  test.each([
    [{}, /has no .*config\.json/],
    [{ ...FILES, 'model.safetensors': FILES['model.safetensors'].subarray(0, -4) }, /model\.safetensors is cut short/],
    [{ ...FILES, 'model.safetensors': 'version https://git-lfs' }, /is not the model\.safetensors of a static model/],
    [{ ...FILES, 'tokenizer.json': '{}' }, /is not the tokenizer\.json of a static model/],
  ])('that is faulty gives a notice that names the file (%#)', async (files, message) => {
    const box = withModel(files);
    expect(await box.open()).toBeUndefined();
    expect(box.events).toEqual([{ type: 'notice', message: expect.stringMatching(message) }]);
  });
});

test('with embeddings: none there is no embedder and no notice', async () => {
  const box = home({ embeddings: 'none' });
  expect([await box.open(), box.events]).toEqual([undefined, []]);
});

test('a setting of no known form is an error that names its line', async () => {
  await expect(home({ embeddings: 'voyage' }).open()).rejects.toThrow(/config\.yaml:1.*must be local, none/);
});

describe('a download', () => {
  const sha256 = (data) => createHash('sha256').update(data).digest('hex');
  const pinned = {
    repository: 'maker/tiny',
    revision: 'abc',
    files: Object.entries(FILES).map(([name, data]) => ({
      name,
      bytes: Buffer.byteLength(data),
      sha256: sha256(data),
    })),
  };
  const hubFile = ({ url }) => {
    const name = /^\/maker\/tiny\/resolve\/abc\/(.*)/.exec(url)?.[1];
    return name ? { status: 302, headers: { location: `/${name}` } } : { body: FILES[url.slice(1)] };
  };

  test('happens once, with progress, however many ask at once', async () => {
    const hub = await serve(hubFile);
    const box = home({}, { HF_ENDPOINT: `${hub.url}/` });
    const [folder] = await Promise.all(Array.from({ length: 8 }, () => obtainModel(pinned, box.run)));
    await obtainModel(pinned, box.run);

    expect(readFileSync(join(folder, 'model.safetensors'))).toEqual(FILES['model.safetensors']);
    expect(hub.requests.filter(({ url }) => url.includes('resolve'))).toHaveLength(3);
    expect(box.events.at(-1)).toEqual({
      type: 'progress',
      label: expect.stringContaining('maker/tiny'),
      done: 1,
      total: 1,
    });
  });

  test('of the wrong bytes is not kept', async () => {
    const hub = await serve(() => ({ body: '<html>Sign in to the network</html>' }));
    const box = home({}, { HF_ENDPOINT: hub.url });
    await expect(obtainModel(pinned, box.run)).rejects.toThrow('config.json does not have its pinned checksum');
    expect(box.exists(join(box.cache, 'models/maker/tiny/abc/config.json'))).toBe(false);
  });

  test('that failed gives a notice, and is not tried again for an hour', async () => {
    const hub = await serve(() => ({ status: 403 }));
    const box = home({ embeddings: 'local' }, { HF_ENDPOINT: hub.url });
    expect([await box.open(), await box.open()]).toEqual([undefined, undefined]);
    expect(box.events.map(({ message }) => message)).toEqual([
      expect.stringMatching(/keywords only.*HTTP 403$/),
      expect.stringMatching(/keywords only.*HTTP 403; the next try/),
    ]);
    expect(hub.requests).toHaveLength(1);

    const failure = readdirSync(box.cache, { recursive: true }).find((file) => file.includes('failed-'));
    const longAgo = new Date(Date.now() - 61 * 60_000);
    utimesSync(join(box.cache, failure), longAgo, longAgo);
    await box.open();
    expect(hub.requests).toHaveLength(2);
  });

  test('that was interrupted is not a failure', async () => {
    const hub = await serve((request, count) => (count === 1 ? undefined : hubFile(request)));
    const box = home({}, { HF_ENDPOINT: hub.url });
    const stop = new AbortController();
    const interrupted = obtainModel(pinned, { signal: stop.signal });
    await until(() => hub.requests.length);
    stop.abort(new Error('interrupted'));
    await expect(interrupted).rejects.toThrow('interrupted');
    expect(box.exists(join(await obtainModel(pinned, box.run), 'tokenizer.json'))).toBe(true);
  });

  test('is not tried under HF_HUB_OFFLINE', async () => {
    const hub = await serve(hubFile);
    const box = home({ embeddings: 'local' }, { HF_ENDPOINT: hub.url, HF_HUB_OFFLINE: '1' });
    expect(await box.open()).toBeUndefined();
    expect([box.events[0].message, hub.requests]).toEqual([expect.stringContaining('HF_HUB_OFFLINE'), []]);
  });
});
