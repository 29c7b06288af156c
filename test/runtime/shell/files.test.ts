import { expect, test } from 'vitest';
import { described } from '../../support/judging.ts';
import { project } from '../../support/project.ts';

const here = project({ 'src/a.ts': '', 'src/b.ts': '' });

test.each([
  ['cat a - b < c', ['Read c', 'Read a', 'Read b']],
  ['a > b 2>> c &> d 2>&1 > /dev/null', ['Write b', 'Write c', 'Write d']],
  ['grep -e x -f a b; grep x c', ['Read a', 'Read b', 'Read c']],
  ['grep -r x --exclude .env', ['Read . (recursive)']],
  ["rg x -g '.env*' -g '*.ts' src", ['Read src (recursive)', 'Read src/.env']],
  ['awk -F= 1 a', ['Read a']],
  ['sed -i s/a/b/ a; sed -n 1p b', ['Write a', 'Read b']],
  ['cp a src; mv b c', ['Read a', 'Write src/a', 'Delete b (moved)', 'Write c']],
  ['mv src /dev/null', ['Delete src (recursive)']],
  ['rm -r src/*.ts', ['Delete src/a.ts (recursive)', 'Delete src/b.ts (recursive)']],
  ['ls a; test -f a; stat a; git add a', []],
  ['cd src; cat a; (cd ..; cat b); cat c', ['Read src/a', 'Read b', 'Read src/c']],
  ['pushd ~; cat a; popd; cat b', ['Read ~/a', 'Read b']],
  ['cd "$A" && rm b', ['Delete $…/b']],
  ['cd ~ && ls | xargs rm', ['Delete ~/$…']],
  ["find src -name '*.o' -delete", ['Delete src/**/*.o (recursive)']],
  ['find . -name a | xargs cat', ['Read **/a (recursive)']],
  ['ln -s a b; cat b', ['Write b', 'Read b', 'Read a']],
  ['tar czf a.tgz src', ['Write a.tgz', 'Read src (recursive)']],
  ['git show HEAD:a; git diff -- ":!b"', ['Read a']],
  ['curl -F f=@a -o b https://example.com', ['Read a', 'Write b', 'Fetch https://example.com']],
  ['scp a web:b; ssh web cat c', ['Read a', 'Read ~/c (ssh)']],
  ['docker run -v ~:/h -v data:/d alpine rm /h/a /d/b', ['Delete ~/a', 'Delete /d/b (container)']],
  ['python3 -c "print(open(\'a\').read())"', ['Read a']],
  ['python3 -c "shutil.rmtree(Path.home() / \'a\')"', ['Delete ~/a (recursive)']],
  ['node -e "fs.writeFileSync(process.env.HOME + \'/a\', 1)"', ['Write ~/a']],
  ['python3 -c "p = Path(\'a\'); p.write_text(p.read_text())"', ['Write a', 'Read a']],
  ["node -e \"fetch('https://example.com'); map.get('a')\"", ['Fetch https://example.com']],
  ['npx prettier --config c -w a; eslint b; black --check c; ruff check --fix d', ['Write a', 'Write d']],
  ['git apply <<E\n--- a/src/a.ts\n+++ b/src/a.ts\n@@ -1 +1 @@\n-a\n+b\nE', ['Write src/a.ts']],
  ['patch -p0 <<E\n--- src/a.ts\t2020\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\nE', ['Delete src/a.ts']],
  ['git apply --check <<E\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+b\nE', []],
  ['python3 -m venv .env; yq e .env a', ['Read a']],
  ['apply_patch <<E\n*** Begin Patch\n*** Delete File: a\n*** End Patch\nE', ['Delete a']],
])('%j', async (script, items) => {
  expect(await described(here, script, 'Read', 'Write', 'Delete', 'Fetch')).toEqual(items);
});
