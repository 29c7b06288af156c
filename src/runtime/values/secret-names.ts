/** `apiKey`, `api-key` and `API_KEY` all become `_API_KEY_`. */
const wordsOf = (name: string): string =>
  `_${name.replace(/([a-z])([A-Z])/g, '$1_$2').replace(/[^a-z]+/gi, '_')}_`.toUpperCase().replace(/_+/g, '_');

const SECRET =
  /(TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|(API|ACCESS|SECRET|PRIVATE|AUTH)KEY)_|._(KEYS?|PWD|PAT)_|_(PASS|CREDENTIALS?|CREDS|AUTH|JWT|BEARER|SALT|DSN|COOKIE|CONNECTION_STRING)_$/;
/** Something about a secret, such as where it is kept, or a key that is none. */
const ABOUT =
  /_(FILE|PATH|DIR|NAME|ID|ARN|URL|URI|ENDPOINT|HOST|PORT|TYPE|LENGTH|LEN|SIZE|COUNT|LIMIT|TTL|EXPIRY|EXPIRES(_IN|_AT)?|EXPIRATION|TIMEOUT|PREFIX|HEADER|ENABLED|REQUIRED|VERSION|MODE|STORE|SOCK|HELPER|DESCRIPTOR|USAGE|APPLICATION_CREDENTIALS)_$|^_(HAS|IS|USE|NO|SKIP|MAX|NUM|NEXT_PUBLIC|EXPO_PUBLIC|GIT_CONFIG|STARSHIP)_|_(PUBLIC|PUB|PUBLISHABLE|CACHE|SORT|PRIMARY|FOREIGN|PARTITION|OBJECT|ISSUE|PROJECT|IDEMPOTENCY|GPG|S)_KEYS?_/;

/** Whether a variable or setting of this name holds a secret, by convention. */
export function isSecretName(name: string): boolean {
  const words = wordsOf(name);
  return SECRET.test(words) && !ABOUT.test(words);
}

/** An address or connection string with a password in it, a web hook, or a token of a well-known issuer. */
const CREDENTIAL =
  /:\/\/[^\s/:@]*:[^\s/@]+@|:\/\/[\w-]{20,}@|(?:password|pwd|secret|token|key|sig)=[^\s;&]{6}|^https:\/\/\S*hooks?\b\S*\/[\w-]{20,}|PRIVATE KEY-----|^(?:gh[pousr]_|github_pat_|glpat-|[sr]k[-_]|xox[a-z]-|AKIA|AIza|npm_|hf_|eyJ)[\w.-]{16,}$/i;

/** Whether a variable is a secret, by its name or by its value. Such a value never enters the analysis. */
export const isSecret = (name: string, value: string): boolean =>
  value !== '' && (isSecretName(name) || CREDENTIAL.test(value));

const TEMPLATE = /example|sample|template|\.(dist|defaults|schema|tpl|tmpl|md|ts|js|mjs|cjs)$/;

/** Whether a file of this name sets variables that may be secret. `std/secrets` guards the same names. */
export const isEnvFile = (name: string): boolean =>
  /^\.env(\.|$)|\.env$|^\.dev\.vars(\.|$)/.test(name) && !TEMPLATE.test(name);
