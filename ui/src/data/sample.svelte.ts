// The sample data, as Rust last told it, and the ways to add to it.
import { untrack } from 'svelte';
import { addSampleFile, pickSampleFile, sampleView } from '../api/data';
import type { SampleView } from '../api/types';
import { describe, failedWith, latest, t, workspace } from '../app';
import { ask, toast } from '../kit';
import { needs, tableKey } from './needs.svelte';

const NOTHING: SampleView = { tables: [], leftovers: [] };

class Sample {
  #path = $state<string>();
  #view = $state.raw(NOTHING);
  /** Goes up whenever rows may have changed. */
  revision = $state(0);
  isAdding = $state(false);

  readonly view = $derived(this.#path === workspace.current?.path ? this.#view : NOTHING);

  readonly reload = latest(async () => {
    const path = workspace.current?.path;
    if (!path) return;
    // The list of needs says why there is none.
    this.#view = await sampleView().catch(() => NOTHING);
    this.#path = path;
    this.revision += 1;
  });

  /** Call in an effect, while the data is on screen. */
  follow() {
    void workspace.settled;
    untrack(() => void this.reload());
  }

  table(name: string) {
    return this.view.tables.find((table) => table.name.toLowerCase() === name.toLowerCase());
  }

  /** A single sheet becomes `table`, if that is given. */
  async addFiles(paths: string[], table: string | null = null) {
    this.isAdding = true;
    for (const path of paths) {
      try {
        const tables = await replacing((replace) => addSampleFile(path, paths.length === 1 ? table : null, replace));
        if (!tables) continue;
        await this.reload();
        if (tables[0]) needs.select(tableKey(tables[0]));
        const names = tables.slice(0, 5).join(', ') + (tables.length > 5 ? '…' : '');
        const added = names || path.replace(/.*[\\/]/, '');
        toast(t(`已把 ${added} 加入示例数据`, `Added ${added} to the sample data`), { tone: 'success' });
      } catch (error) {
        toast(describe(error), { tone: 'danger' });
      }
    }
    this.isAdding = false;
  }

  async pickFile(table: string | null = null) {
    const path = await pickSampleFile();
    if (path) await this.addFiles([path], table);
  }
}

/** Asks before a file is written over. Gives nothing if the user says no. */
export async function replacing<Result>(write: (replace: boolean) => Promise<Result>) {
  try {
    return await write(false);
  } catch (error) {
    if (!failedWith(error, 'file-exists')) throw error;
    const isSure = await ask({
      title: describe(error),
      message: t('替换之后，其中现有的行就没有了。', 'If you replace it, the rows that it has now are lost.'),
      choices: [{ value: true, label: t('替换', 'Replace'), variant: 'danger' }],
    });
    return isSure ? write(true) : undefined;
  }
}

export const sample = new Sample();
