/** What `[:name:]` stands for inside the brackets of a regex. */
export const CLASSES: Record<string, string> = {
  alpha: 'a-zA-Z',
  digit: '0-9',
  alnum: 'a-zA-Z0-9',
  upper: 'A-Z',
  lower: 'a-z',
  space: '\\s',
  blank: ' \\t',
  xdigit: '0-9a-fA-F',
  print: ' -~',
  graph: '!-~',
  punct: '!-\\/:-@\\[-`{-~',
};
