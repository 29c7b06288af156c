const SECRET_NAME =
  /SECRET|TOKEN|PASS|CREDENTIAL|PRIVATE|COOKIE|SIGNATURE|WEBHOOK|AUTH(?!OR)|KEYS?(?![A-Z])|(?:^|_)(?:PWD?|PAT|PIN|DSN|JWT|SALT|SK|SESSION)(?:_|$)/i;

/** A URL with a login or a query, a connection string, or a key block. */
const SECRET_VALUE = /:\/\/[^/\s]*@|:\/\/\S*\?|(?:password|pwd|secret|token|key)\s*[=:]|-----BEGIN/i;

/** A long run of letters and digits. The parts of a path are taken one by one. */
const looksRandom = (value: string): boolean =>
  (value.match(value.startsWith('/') ? /[A-Za-z\d]{32,}/g : /[\w+/=-]{16,}/g) ?? []).some(
    (run) => /\d/.test(run) && /[A-Za-z]/.test(run),
  );

/** Whether a variable's value has to stay unknown. It errs towards yes, since an unknown value is only judged less. */
export const mayBeSecret = (name: string, value: string): boolean =>
  value !== '' && (SECRET_NAME.test(name) || SECRET_VALUE.test(value) || looksRandom(value));
