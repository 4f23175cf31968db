// The remedies that the verdict offers. A rewrite is one step of undo in each file, and does not save.
import { remedyAll, remedyAt } from '../api/deploy';
import type { Consequence, DeployKind, DeployProblem, EditorChange, Msg } from '../api/types';
import { t } from '../app';
import { select } from '../editor/api';
import { documents } from '../editor/documents.svelte';
import { convert, save } from '../editor/saving';
import { toast } from '../kit';

/** Shows the first change, so that the author sees what was done. */
async function rewrite(file: string, ask: () => Promise<EditorChange[]>) {
  const document = await documents.load(file);
  const changes = await document.unlessEdited(ask());
  const first = changes?.[0];
  if (!changes || !first) return toast(t(`${file} 刚有改动，请再试一次`, `${file} has just changed. Try again`));
  document.apply(changes);
  await select(file, { from: first.from, to: first.from + first.insert.length }, false);
}

export const remedy = ({ file, from }: DeployProblem, rule: string, title: Msg) =>
  rewrite(file, () => remedyAt(file, from, rule, title.en));

export async function remedyKind({ rule, fixableFiles }: DeployKind, consequence: Consequence) {
  for (const file of fixableFiles) await rewrite(file, () => remedyAll(file, rule, consequence));
}

/** An encoding exists only on disk, so this remedy has to save. */
export async function saveAsUtf8(file: string) {
  const document = await documents.load(file);
  await convert(document, 'UTF-8', false, document.status.format.crlf);
  await save(document);
}
