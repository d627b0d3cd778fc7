import { utimesSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isSecretFile } from '../../../src/core/secrets/names.ts';
import { Secrets } from '../../../src/core/secrets/secrets.ts';
import { sandbox } from '../../support/sandbox.ts';

const VALUE = 'x9Kq2mV7pL4w';

test.each(
  '.env api/.env.production client_secret.json client_secret_12.apps.json secrets.prod.yaml prod.tfvars.json .docker/config.json kubeconfig deploy/prod.kubeconfig service-account.json id_ed25519 tls.key .npmrc'.split(
    ' ',
  ),
)('%s usually holds secrets', (path) => expect(isSecretFile(path)).toBe(true));

test.each(
  '.env.example secrets.example.yaml src/secrets.ts docs/credentials.md kubeconfig.go docker/config.json environment.json'.split(
    ' ',
  ),
)('%s does not', (path) => expect(isSecretFile(path)).toBe(false));

test.each([
  ['.env', `\uFEFFAPI_KEY=${VALUE}\r\n`],
  ['.env.local', `export db_password = '${VALUE}' # mine\n`],
  ['.env', `DATABASE_URL=postgres://me:${VALUE}@db/shop\n`],
  ['config/client_secret.json', `{"web":{"id":"a","client_secret":"${VALUE}"}}`],
  ['config/prod/eu/.env', `TOKEN=${VALUE}\n`],
  ['secrets.yaml', `mail:\n  password: ${VALUE}\n`],
  ['.npmrc', `//registry.example/:_authToken=${VALUE}\n`],
])('the secret in %s with %j is masked', async (path, text) => {
  const box = sandbox();
  box.write({ [path]: text });
  expect((await Secrets.find(box.dir, [])).mask(`got ${VALUE}.`)).toBe('got [secret].');
});

test.each([
  ['JWT_SECRET', '/k9Qz4Lm+Xw82hTn'],
  ['PASSPHRASE', 'correct horse battery staple'],
  ['SLACK_WEBHOOK_URL', 'https://hooks.example/services/T01/B02/abc'],
])('%s=%s is masked whole', async (name, value) => {
  const box = sandbox();
  box.write({ '.env': `${name}=${value} # mine\n` });
  expect((await Secrets.find(box.dir, [])).mask(value)).toBe('[secret]');
});

test('one that the user saves later is masked from then on, and so is the one that it replaced', async () => {
  const box = sandbox();
  box.write({ '.env': 'TOKEN=the-earlier-token' });
  const secrets = await Secrets.find(box.dir, []);
  box.write({ '.env': `TOKEN=${VALUE}` });
  utimesSync(`${box.dir}/.env`, 1, 1);
  expect(secrets.refreshed(box.dir).mask(`the-earlier-token ${VALUE}`)).toBe('[secret] [secret]');
});

test('words, numbers and places are left as they are', async () => {
  const box = sandbox();
  box.write({
    '.env':
      'DB_PASSWORD=postgres\nTOKEN_TTL=86400\nKEY_FILE=certs/server.pem\nSECRET=${OTHER_SECRET}\nHOST=db.internal.example\nTOKENIZER=bert-base-uncased\nSECRETS=/run/secrets/shop\n',
  });
  const text =
    'postgres 86400 certs/server.pem ${OTHER_SECRET} db.internal.example bert-base-uncased /run/secrets/shop';
  expect((await Secrets.find(box.dir, [])).mask(text)).toBe(text);
});

test('no secret is left in masked data, whatever its characters and whatever stands around it', () => {
  const secret = fc.string({ minLength: 12, maxLength: 30 });
  const holds = fc.property(secret, fc.string(), fc.string(), (value, before, after) => {
    const { said } = new Secrets([value]).maskAll({ said: [before + value + after] });
    expect(said[0]).not.toContain(value);
  });
  fc.assert(holds, { seed: 21 });
});
