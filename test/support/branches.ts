export function committed(project) {
  project.git('add', '-A');
  project.git('commit', '-qm', 'change', '--allow-empty');
  return project;
}

/** Builds and commits each side's files on a branch of its own, and merges them. Returns the paths in conflict. */
export async function merging(project, ours, theirs) {
  committed(project).git('switch', '-qC', 'theirs');
  project.write(theirs);
  committed(await project.build()).git('switch', '-q', '-');
  project.write(ours);
  committed(await project.build());
  try {
    project.git('merge', '-q', '--no-edit', 'theirs');
    return [];
  } catch {
    return project.git('diff', '--name-only', '--diff-filter=U').trim().split('\n');
  }
}
