import { Play, Table2 } from 'lucide';
import { queryAtCursor, queryDeclaredAt } from '../api/query';
import type { Loc } from '../api/types';
import { register, t } from '../app';
import { editor } from '../editor';
import { isModeFile } from '../files/names';
import { query } from './query.svelte';

/** Runs the `<sql>` whose opening tag this is. */
export const runQueryAt = async (loc: Loc) => query.show(await queryDeclaredAt(loc));

register.pane({
  id: 'query',
  layouts: ['write', 'debug', 'data'],
  dock: 'bottom',
  order: 20,
  title: () => t('查询结果', 'Query result'),
  icon: Table2,
  load: () => import('./QueryPane.svelte'),
});
register.action({
  id: 'query.run',
  title: () => t('运行光标处的查询', 'Run the query under the cursor'),
  keys: 'Alt-x',
  icon: Play,
  enabled: () => editor.file !== null && isModeFile(editor.file),
  run: async () => editor.file && query.show(await queryAtCursor(editor.file, editor.cursor.offset)),
});
