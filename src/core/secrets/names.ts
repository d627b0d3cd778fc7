// Where credentials usually are.

const FILES = [
  /(^|\/)\.env(rc|[._-](?!(example|sample|template|dist)$)[^/]*)?$|\.env$/i,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)(_[\w-]+)?$/i,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars(\.json)?|tfstate(\.backup)?)$/i,
  /(^|\/)(\.(netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dev\.vars|dockercfg|vault-token|s3cfg|boto)|credentials)$/,
  /(^|\/)\.(ssh|aws|azure|gnupg|kube)\/|(^|\/)\.docker\/config\.json$/,
  /(^|[/._-])kube-?config([._-][\w-]+\.ya?ml|\.(ya?ml|conf|json))?$/i,
  // A file of data whose name has such a word, as client_secret_1.json and secrets.prod.yaml do.
  /(^|[/._-])(credentials?|secrets?|service[_-]?account(-?key)?)(?![^/]*\b(example|sample|template|schema)\b)([._-][^/]*)?\.(json|ya?ml|toml|ini|txt|cfg|conf|properties)$/i,
];

const NAME =
  /token(?!i[sz])|secret(?!ar)|passw|passphrase|credential|(?:^|[_.-]|api|access|private)key(?![a-z])|(?:^|[_.-])(?:auth|pass|pwd|pat|dsn)$/i;

/** Names of where a credential is, or of what it is called. */
const ABOUT_ONE =
  /[_.-](?:file|path|dir|url|uri|name|type|endpoint|sock|model|alg|algorithm|header|prefix|issuer|audience|backend|provider|region|scopes?)$|^(?:OLD)?PWD$|^GIT_CONFIG_KEY_|^GPG_KEY$|public/i;

export function isSecretFile(path: string): boolean {
  return FILES.some((pattern) => pattern.test(path));
}

/** For a variable, or a key in a file. */
export function isSecretName(name: string): boolean {
  // Whoever has the address of a webhook can post to it.
  return (NAME.test(name) && !ABOUT_ONE.test(name)) || /webhook(?:[_.-]?ur[il])?$/i.test(name);
}
